//! Between the protocol's URIs, lines and columns, and the analysis's paths and offsets.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hilsa_analysis::{Diagnostic, Kind, Place, Severity, SourceFile, canonical};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct TextRange {
    pub start: Position,
    pub end: Position,
}

/// The unit in which columns are counted.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Utf32,
}

impl Encoding {
    fn width(self, character: char) -> u32 {
        match self {
            Self::Utf8 => character.len_utf8() as u32,
            Self::Utf16 => character.len_utf16() as u32,
            Self::Utf32 => 1,
        }
    }

    pub fn length(self, text: &str) -> u32 {
        text.chars().map(|character| self.width(character)).sum()
    }

    /// A position past the end of its line or file means that end.
    pub fn offset(self, file: &SourceFile, Position { line, character }: Position) -> u32 {
        let Some(&start) = file.line_starts().get(line as usize) else { return file.text().len() as u32 };
        let mut column = 0;
        let before = file.text()[start as usize..].chars().take_while(|&it| {
            column += self.width(it);
            column <= character && it != '\n' && it != '\r'
        });
        start + before.map(char::len_utf8).sum::<usize>() as u32
    }

    pub fn position(self, file: &SourceFile, offset: u32) -> Position {
        let (line, start) = file.line_of(offset);
        Position { line, character: self.length(&file.text()[start as usize..offset as usize]) }
    }

    pub fn range(self, file: &SourceFile, range: &Range<u32>) -> TextRange {
        TextRange { start: self.position(file, range.start), end: self.position(file, range.end) }
    }
}

/// A buffer that is no file, such as `untitled:1`, gets a path at which none is.
pub fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file://") else {
        return canonical(&std::env::temp_dir().join(utf8_percent_encode(uri, NON_ALPHANUMERIC).to_string()));
    };
    let text = percent_decode_str(rest).decode_utf8_lossy();
    let text = text.strip_prefix("localhost").filter(|path| path.starts_with('/')).unwrap_or(&text);
    canonical(Path::new(&match text.strip_prefix('/') {
        Some(with_drive) if cfg!(windows) => with_drive.into(),
        Some(_) => text.into(),
        None => format!("//{text}"),
    }))
}

pub struct Document {
    /// As the editor spells it, which may lead through links.
    pub uri: String,
    pub version: Option<i64>,
}

/// What is needed to name a place to the editor.
#[derive(Default)]
pub struct Converter {
    pub encoding: Encoding,
    pub documents: HashMap<PathBuf, Document>,
}

impl Converter {
    pub fn uri(&self, path: &Path) -> String {
        if let Some(document) = self.documents.get(path) {
            return document.uri.clone();
        }
        let text = path.to_string_lossy();
        let text = if cfg!(windows) { text.replace('\\', "/") } else { text.into() };
        let slashes = ["///", "//", ""][text.bytes().take(2).take_while(|&byte| byte == b'/').count()];
        format!("file:{slashes}{}", utf8_percent_encode(&text, ESCAPED))
    }

    pub fn range(&self, place: &Place) -> TextRange {
        self.encoding.range(&place.file, &place.range)
    }

    pub fn location(&self, place: &Place) -> Value {
        json!({ "uri": self.uri(place.path()), "range": self.range(place) })
    }

    /// A `WorkspaceEdit` that puts `text` in each of `places`, which are in order.
    pub fn edit(&self, places: &[Place], text: &str) -> Value {
        let edits = |same_file: &[Place]| {
            let edits = same_file.iter().map(|place| json!({ "range": self.range(place), "newText": text }));
            (self.uri(same_file[0].path()), edits.collect::<Value>())
        };
        json!({ "changes": places.chunk_by(|a, b| a.path() == b.path()).map(edits).collect::<Value>() })
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> Value {
        let note = |(place, message): &(Place, String)| json!({ "location": self.location(place), "message": message });
        let severity = match diagnostic.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Note => 3,
        };
        json!({
            "range": self.range(&diagnostic.place),
            "severity": severity,
            "code": diagnostic.code,
            "source": "hilsa",
            "message": diagnostic.message,
            "relatedInformation": diagnostic.related.iter().map(note).collect::<Value>(),
        })
    }
}

/// What the protocol calls a [`Kind`].
pub struct KindRow {
    kind: Kind,
    /// A `CompletionItemKind`.
    pub completion: u8,
    /// A `SymbolKind`.
    pub symbol: u8,
    /// One of [`TOKEN_TYPES`].
    pub token: &'static str,
}

pub const TOKEN_TYPES: [&str; 13] = [
    "comment",
    "variable",
    "parameter",
    "property",
    "enumMember",
    "function",
    "method",
    "struct",
    "enum",
    "type",
    "namespace",
    "macro",
    "keyword",
];

const KINDS: [KindRow; 16] = {
    const fn row(kind: Kind, completion: u8, symbol: u8, token: &'static str) -> KindRow {
        KindRow { kind, completion, symbol, token }
    }
    [
        row(Kind::Local, 6, 13, "variable"),
        row(Kind::Parameter, 6, 13, "parameter"),
        row(Kind::Field, 5, 8, "property"),
        row(Kind::Global, 6, 13, "variable"),
        row(Kind::Constant, 21, 14, "variable"),
        row(Kind::Enumerator, 20, 22, "enumMember"),
        row(Kind::Function, 3, 12, "function"),
        row(Kind::Method, 2, 6, "method"),
        row(Kind::Struct, 22, 23, "struct"),
        row(Kind::Enum, 13, 10, "enum"),
        row(Kind::Type, 7, 5, "type"),
        row(Kind::Namespace, 9, 3, "namespace"),
        row(Kind::Buffer, 22, 23, "struct"),
        row(Kind::Macro, 21, 14, "macro"),
        row(Kind::Keyword, 14, 20, "keyword"),
        row(Kind::File, 17, 1, "namespace"),
    ]
};

pub fn kind_row(kind: Kind) -> &'static KindRow {
    KINDS.iter().find(|row| row.kind == kind).expect("every kind has a row")
}
