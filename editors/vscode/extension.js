// Starts `rulewright lsp`, and starts it again when the setting that names the program changes.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const command = vscode.workspace.getConfiguration("rulewright").get("path");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "rules" }));
  client = new LanguageClient("rulewright", "Rulewright", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    const open = "Open the setting";
    const message = `Rulewright could not start "${command}". Install it, or say where it is.`;
    vscode.window.showErrorMessage(message, open).then((answer) => {
      if (answer === open) vscode.commands.executeCommand("workbench.action.openSettings", "rulewright.path");
    });
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("rulewright.path")) stop().then(start);
    }),
  );
  return start();
};

exports.deactivate = stop;
