//! What the two sides can do.

use opsmith::ide::Columns;
use serde_json::{Value, json};

use crate::tokens;

/// What a client has said of itself.
pub struct Client {
    pub columns: Columns,
    pub takes_snippets: bool,
    pub shows_markdown: bool,
    pub nests_symbols: bool,
    pub takes_parameter_offsets: bool,
    pub watches_files: bool,
}

impl Client {
    /// Whatever is missing or malformed counts as not offered.
    pub fn new(capabilities: &Value) -> Self {
        let has = |path| capabilities.pointer(path) == Some(&Value::Bool(true));
        let lists = |path, wanted: &str| {
            let list = capabilities.pointer(path).and_then(Value::as_array);
            list.is_some_and(|list| list.iter().any(|item| item == wanted))
        };
        let counts_bytes = lists("/general/positionEncodings", "utf-8");
        Self {
            columns: if counts_bytes { Columns::Utf8 } else { Columns::Utf16 },
            takes_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            shows_markdown: lists("/textDocument/hover/contentFormat", "markdown"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_parameter_offsets: has(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
        }
    }
}

/// The answer to `initialize`.
pub fn of_server(client: &Client) -> Value {
    json!({
        "serverInfo": { "name": "opsmith", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": if client.columns == Columns::Utf8 { "utf-8" } else { "utf-16" },
            "textDocumentSync": {
                "openClose": true,
                "change": gen_lsp_types::TextDocumentSyncKind::Incremental,
                "save": true,
            },
            "completionProvider": { "triggerCharacters": ["$", "%", ".", ":"] },
            "hoverProvider": true,
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "semanticTokensProvider": {
                "legend": { "tokenTypes": tokens::TYPES, "tokenModifiers": tokens::MODIFIERS },
                "full": true,
            },
            "documentFormattingProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        },
    })
}
