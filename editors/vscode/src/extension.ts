// Starts hilsa-lsp, and offers its commands.

import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient } from "vscode-languageclient/node";

const LISTING_SCHEME = "hilsa-listing";

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const settings = vscode.workspace.getConfiguration("hilsa");
  const client = new LanguageClient(
    "hilsa",
    { command: settings.get("server", "hilsa-lsp") },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "hlsl" })),
      initializationOptions: settings,
      synchronize: { configurationSection: "hilsa" },
    },
  );
  const execute = <T>(command: string, ...values: string[]): Promise<T> =>
    client.sendRequest(ExecuteCommandRequest.type, { command, arguments: values });
  const register = (command: string, run: (uri: string) => Promise<void>): vscode.Disposable =>
    vscode.commands.registerCommand(command, async () => {
      const document = vscode.window.activeTextEditor?.document;
      if (document) await run(client.code2ProtocolConverter.asUri(document.uri));
    });

  // A listing is a read-only document, whose query names its shader.
  const listingChanged = new vscode.EventEmitter<vscode.Uri>();
  context.subscriptions.push(
    client,
    listingChanged,
    vscode.workspace.registerTextDocumentContentProvider(LISTING_SCHEME, {
      onDidChange: listingChanged.event,
      provideTextDocumentContent: (listing) => execute<string>("hilsa.listing", listing.query),
    }),
    register("hilsa.showListing", async (uri) => {
      const listing = vscode.Uri.from({
        scheme: LISTING_SCHEME,
        path: `${vscode.Uri.parse(uri).path}.lst`,
        query: uri,
      });
      listingChanged.fire(listing);
      await vscode.window.showTextDocument(listing, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
    }),
    register("hilsa.choosePermutation", async (uri) => {
      const label = await vscode.window.showQuickPick(execute<string[]>("hilsa.permutations", uri));
      if (label) await execute("hilsa.usePermutation", uri, label);
    }),
  );
  await client.start();
}
