//! The requests that the server answers.

use std::iter::Peekable;
use std::path::PathBuf;

use hilsa_analysis::{Description, Error, Kind, Place, Symbol};
use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::convert::{Converter, Encoding, Position, TOKEN_TYPES, TextRange, kind_row};
use crate::server::{MessageType, Server, show_message};

/// A list of completions that is no longer than this comes with its details.
const MAX_DETAILED_COMPLETIONS: usize = 100;
/// Deeper symbols are listed beside their parents.
const MAX_OUTLINE_DEPTH: usize = 32;

pub struct Failure {
    pub code: ErrorCode,
    pub message: String,
}

impl Failure {
    pub fn new(code: ErrorCode, message: &str) -> Self {
        Self { code, message: message.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::new(ErrorCode::ContentModified, "the text has changed"),
            Error::Refused(message) => Self { code: ErrorCode::RequestFailed, message },
        }
    }
}

type Answer = Result<Value, Failure>;

pub struct Handler {
    method: &'static str,
    pub answer: fn(&mut Server, &Value) -> Answer,
    /// Whether a later edit makes the answer useless. An editor goes on filtering completions as the user types.
    pub ends_at_edit: bool,
}

const fn handler(method: &'static str, answer: fn(&mut Server, &Value) -> Answer) -> Handler {
    Handler { method, answer, ends_at_edit: true }
}

const HANDLERS: &[Handler] = &[
    handler("textDocument/definition", definition),
    handler("textDocument/references", references),
    handler("textDocument/documentHighlight", document_highlight),
    handler("textDocument/prepareRename", prepare_rename),
    handler("textDocument/rename", rename),
    handler("textDocument/hover", hover),
    handler("textDocument/signatureHelp", signature_help),
    handler("textDocument/codeAction", code_action),
    handler("textDocument/documentSymbol", document_symbol),
    handler("textDocument/semanticTokens/full", semantic_tokens),
    handler("textDocument/inlayHint", inlay_hint),
    handler("workspace/symbol", workspace_symbol),
    Handler { ends_at_edit: false, ..handler("textDocument/completion", completion) },
    Handler { ends_at_edit: false, ..handler("completionItem/resolve", resolve_completion) },
    Handler { ends_at_edit: false, ..handler("workspace/executeCommand", execute_command) },
];

pub fn find(method: &str) -> Option<&'static Handler> {
    HANDLERS.iter().find(|handler| handler.method == method)
}

pub fn capabilities(encoding: Encoding) -> Value {
    const INCREMENTAL: u8 = 2;
    let legend = json!({ "tokenTypes": TOKEN_TYPES, "tokenModifiers": ["declaration", "readonly", "defaultLibrary"] });
    json!({
        "serverInfo": { "name": "hilsa-lsp", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": encoding,
            "textDocumentSync": { "openClose": true, "change": INCREMENTAL },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": { "prepareProvider": true },
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": [".", ":", "[", "\"", "<", "/"], "resolveProvider": true },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "semanticTokensProvider": { "legend": legend, "full": true },
            "inlayHintProvider": true,
            "executeCommandProvider": { "commands": ["hilsa.listing", "hilsa.permutations", "hilsa.usePermutation"] },
        },
    })
}

/// The parameter at a JSON pointer.
fn get<'a, T: Deserialize<'a>>(params: &'a Value, pointer: &str) -> Result<T, Failure> {
    let value = T::deserialize(params.pointer(pointer).unwrap_or(&Value::Null));
    value.map_err(|error| Failure::new(ErrorCode::InvalidParams, &format!("{pointer}: {error}")))
}

fn document(server: &Server, params: &Value) -> Result<PathBuf, Failure> {
    Ok(server.path_of(get(params, "/textDocument/uri")?))
}

fn cursor(server: &Server, params: &Value) -> Result<(PathBuf, u32), Failure> {
    let (path, position) = (document(server, params)?, get(params, "/position")?);
    let offset = server.workspace.file(&path).map_or(0, |file| server.converter.encoding.offset(&file, position));
    Ok((path, offset))
}

fn markdown(text: &str) -> Value {
    json!({ "kind": "markdown", "value": text })
}

/// The fence is longer than any in the code.
fn code_block(code: &str) -> String {
    let fence = "`".repeat(code.split(|it| it != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}hlsl\n{code}\n{fence}")
}

fn definition(server: &mut Server, params: &Value) -> Answer {
    let (path, offset) = cursor(server, params)?;
    Ok(server.workspace.definition(&path, offset)?.iter().map(|place| server.converter.location(place)).collect())
}

fn references(server: &mut Server, params: &Value) -> Answer {
    let (path, offset) = cursor(server, params)?;
    let places = server.workspace.references(&path, offset, params["context"]["includeDeclaration"] == true)?;
    Ok(places.iter().map(|place| server.converter.location(place)).collect())
}

fn document_highlight(server: &mut Server, params: &Value) -> Answer {
    let (path, offset) = cursor(server, params)?;
    let places = server.workspace.local_references(&path, offset)?;
    Ok(places.iter().map(|place| json!({ "range": server.converter.range(place) })).collect())
}

fn prepare_rename(server: &mut Server, params: &Value) -> Answer {
    let (path, offset) = cursor(server, params)?;
    let word = server.workspace.prepare_rename(&path, offset)?;
    Ok(json!(server.converter.range(&word)))
}

fn rename(server: &mut Server, params: &Value) -> Answer {
    let ((path, offset), name) = (cursor(server, params)?, get(params, "/newName")?);
    let rename = server.workspace.rename(&path, offset, name)?;
    if let [first, ..] = &rename.unchecked[..] {
        let (old, count) = (first.text(), rename.unchecked.len());
        let message = format!("`{old}` stays at {count} place(s) in code that no shader checks, first at {first}");
        show_message(MessageType::Warning, &message);
    }
    Ok(server.converter.edit(&rename.places, name))
}

fn hover(server: &mut Server, params: &Value) -> Answer {
    let (path, offset) = cursor(server, params)?;
    let Some(hover) = server.workspace.hover(&path, offset)? else { return Ok(Value::Null) };
    let described = hover.descriptions.into_iter().flat_map(|it| [code_block(&it.code), it.documentation]);
    let expansion = hover.expansion.map(|text| format!("expands to\n{}", code_block(&text)));
    let paragraphs: Vec<_> = described.chain(hover.layout).chain(expansion).filter(|it| !it.is_empty()).collect();
    Ok(json!({ "contents": markdown(&paragraphs.join("\n\n")), "range": server.converter.range(&hover.place) }))
}

fn add_details(item: &mut Value, description: Option<Description>) {
    if let Some(Description { code, documentation }) = description {
        (item["detail"], item["documentation"]) = (code.into(), markdown(&documentation));
    }
}

fn completion(server: &mut Server, params: &Value) -> Answer {
    let (path, offset) = cursor(server, params)?;
    server.completions = server.workspace.complete(&path, offset)?;
    let completions = &server.completions;
    // Most of the characters that open a list are operators too.
    if completions.is_scope && params["context"]["triggerCharacter"].is_string() {
        return Ok(Value::Null);
    }
    let items = completions.items.iter().map(|completion| {
        let mut item = json!({ "label": completion.label, "kind": kind_row(completion.kind).completion });
        if matches!(completion.kind, Kind::Local | Kind::Parameter) {
            item["sortText"] = format!("0{}", completion.label).into();
        }
        if completions.items.len() <= MAX_DETAILED_COMPLETIONS {
            add_details(&mut item, completions.describe(completion));
        }
        item
    });
    Ok(Value::from_iter([("isIncomplete", Value::from(completions.is_incomplete)), ("items", items.collect())]))
}

fn resolve_completion(server: &mut Server, params: &Value) -> Answer {
    let (label, mut item): (&str, _) = (get(params, "/label")?, params.clone());
    let completion = server.completions.items.iter().find(|completion| completion.label == label);
    add_details(&mut item, completion.and_then(|completion| server.completions.describe(completion)));
    Ok(item)
}

fn signature_help(server: &mut Server, params: &Value) -> Answer {
    let (path, offset) = cursor(server, params)?;
    let Some(help) = server.workspace.signature_help(&path, offset)? else { return Ok(Value::Null) };
    let signatures = help.signatures.iter().map(|signature| {
        let Description { code, documentation } = &signature.description;
        let column = |offset: usize| server.converter.encoding.length(&code[..offset]);
        let parameters =
            signature.parameters.iter().map(|range| json!({ "label": [column(range.start), column(range.end)] }));
        json!({ "label": code, "documentation": markdown(documentation), "parameters": parameters.collect::<Value>() })
    });
    Ok(
        json!({ "signatures": signatures.collect::<Value>(), "activeSignature": help.active, "activeParameter": help.argument }),
    )
}

fn code_action(server: &mut Server, params: &Value) -> Answer {
    let (path, wanted): (_, TextRange) = (document(server, params)?, get(params, "/range")?);
    let (diagnostics, converter) = (server.workspace.diagnostics(&path)?, &server.converter);
    let actions = diagnostics.iter().filter_map(|diagnostic| {
        let range = converter.range(&diagnostic.place);
        let (place, text) =
            diagnostic.fix.as_ref().filter(|_| range.start <= wanted.end && wanted.start <= range.end)?;
        Some(json!({
            "title": format!("Change `{}` to `{text}`", place.text()),
            "kind": "quickfix",
            "isPreferred": true,
            "diagnostics": [converter.diagnostic(diagnostic)],
            "edit": converter.edit(std::slice::from_ref(place), text),
        }))
    });
    Ok(actions.collect())
}

fn document_symbol(server: &mut Server, params: &Value) -> Answer {
    let symbols = server.workspace.outline(&document(server, params)?)?;
    Ok(nest(&mut symbols.into_iter().peekable(), u32::MAX, 0, &server.converter))
}

/// Takes the symbols that end by `limit`, each with those inside it.
fn nest(
    symbols: &mut Peekable<impl Iterator<Item = (Symbol, u32)>>,
    limit: u32,
    depth: usize,
    converter: &Converter,
) -> Value {
    let mut level = Vec::new();
    while let Some((Symbol { place, kind }, end)) =
        symbols.next_if(|(_, end)| *end <= limit && depth < MAX_OUTLINE_DEPTH)
    {
        let whole = Place { range: place.range.start..end, ..place.clone() };
        let mut symbol = json!({
            "name": place.text(),
            "kind": kind_row(kind).symbol,
            "range": converter.range(&whole),
            "selectionRange": converter.range(&place),
        });
        symbol["children"] = nest(symbols, end, depth + 1, converter);
        level.push(symbol);
    }
    level.into()
}

fn workspace_symbol(server: &mut Server, params: &Value) -> Answer {
    let symbols = server.workspace.find_symbols(get(params, "/query")?)?;
    let symbol = |Symbol { place, kind }: &Symbol| json!({ "name": place.text(), "kind": kind_row(*kind).symbol, "location": server.converter.location(place) });
    Ok(symbols.iter().map(symbol).collect())
}

/// An inactive line is a `comment`, which every editor dims.
fn semantic_tokens(server: &mut Server, params: &Value) -> Answer {
    let path = document(server, params)?;
    let highlights = server.workspace.highlights(&path)?;
    let Some(file) = server.workspace.file(&path) else { return Ok(Value::Null) };
    let (mut data, mut previous) = (Vec::new(), Position { line: 0, character: 0 });
    for highlight in highlights {
        let TextRange { start, end } = server.converter.encoding.range(&file, &highlight.range);
        let column = start.character - if start.line == previous.line { previous.character } else { 0 };
        let name = highlight.kind.map_or("comment", |kind| kind_row(kind).token);
        let token_type = TOKEN_TYPES.iter().position(|known| *known == name).unwrap_or(0) as u32;
        let modifiers = [highlight.is_declaration, highlight.kind == Some(Kind::Constant), highlight.is_built_in];
        let bits = modifiers.into_iter().rfold(0, |bits, is_set| bits << 1 | u32::from(is_set));
        data.extend([start.line - previous.line, column, end.character - start.character, token_type, bits]);
        previous = start;
    }
    Ok(json!({ "data": data }))
}

fn inlay_hint(server: &mut Server, params: &Value) -> Answer {
    let (path, wanted): (_, TextRange) = (document(server, params)?, get(params, "/range")?);
    let hints = server.workspace.hints(&path)?;
    let Some(file) = server.workspace.file(&path) else { return Ok(Value::Null) };
    let hints = hints.into_iter().map(|hint| (server.converter.encoding.position(&file, hint.offset), hint.text));
    let shown = hints.filter(|(position, _)| (wanted.start..=wanted.end).contains(position));
    Ok(shown.map(|(position, text)| json!({ "position": position, "label": text, "paddingLeft": true })).collect())
}

/// The first argument of each command is the URI of an open file.
fn execute_command(server: &mut Server, params: &Value) -> Answer {
    let path = server.path_of(get(params, "/arguments/0")?);
    match get(params, "/command")? {
        "hilsa.listing" => Ok(server.workspace.listing(&path)?.into()),
        "hilsa.permutations" => Ok(server.workspace.permutations(&path)?.into()),
        "hilsa.usePermutation" => {
            server.workspace.select_permutation(&path, get(params, "/arguments/1")?)?;
            server.ask_to_refresh("semanticTokens");
            Ok(Value::Null)
        }
        other => Err(Failure::new(ErrorCode::InvalidParams, &format!("there is no command `{other}`"))),
    }
}
