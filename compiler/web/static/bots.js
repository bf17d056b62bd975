// Bots for empty seats. A bot is "random", "search", or the number of one of the game's policies.

function makeBots(game, engine) {
  const search = searchBot(engine, game.search);
  return (session, bot) => {
    const { state, ways } = session;
    const dice = session.dice();
    if (bot === "random" || ways === 1) return dice.below(ways);
    if (bot === "search") return search(state, dice);
    const scores = engine.describe(state).choices.map((choice) => choice.scores[Number(bot)]);
    const best = Math.max(...scores);
    const tied = scores.flatMap((score, number) => (score === best ? [number] : []));
    return tied[dice.below(tied.length)];
  };
}
