//! What the phases after checking make of a program, in a form that fits any source with the same tokens.

use hilsa_core::{Diagnostic, Span};
use hilsa_syntax::reuse::Fingerprint;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{Artifacts, Database, Hash};

#[derive(Serialize, Deserialize)]
pub struct StoredResult {
    binary: ByteBuf,
    text: String,
    listing: Option<String>,
    printed: Vec<Option<String>>,
    direct3d_reflection: Option<ByteBuf>,
    root_signature: Option<ByteBuf>,
    hash: Option<(bool, [u8; 16])>,
    debug_database: Option<(String, ByteBuf)>,
    private_data: Option<ByteBuf>,
    warnings: Vec<PlacedWarning>,
}

/// A warning whose places are given by tokens.
#[derive(Serialize, Deserialize)]
pub struct PlacedWarning {
    /// Its position in [`warnings`](crate::warnings).
    warning: usize,
    message: String,
    help: Option<String>,
    place: Place,
    related: Vec<(Place, String)>,
    /// Whether its span is less than that of the warning before it, which a phase may have sorted by.
    goes_back: bool,
}

/// The first and the last token, or `None` for no place.
type Place = Option<[usize; 2]>;

impl StoredResult {
    /// `None` if there is a reflection, which cannot be read back.
    pub fn new(artifacts: &Artifacts, warnings: Vec<PlacedWarning>) -> Option<Self> {
        let Artifacts {
            binary,
            text,
            listing,
            printed,
            reflection: None,
            direct3d_reflection,
            root_signature,
            hash,
            debug_database,
            private_data,
        } = artifacts.clone()
        else {
            return None;
        };
        Some(Self {
            binary: binary.into(),
            text,
            listing,
            printed,
            direct3d_reflection: direct3d_reflection.map(ByteBuf::from),
            root_signature: root_signature.map(ByteBuf::from),
            hash: hash.map(|hash| (hash.covers_source, hash.digest)),
            debug_database: debug_database.map(|database| (database.name, database.bytes.into())),
            private_data: private_data.map(ByteBuf::from),
            warnings,
        })
    }

    pub fn into_parts(self) -> (Artifacts, Vec<PlacedWarning>) {
        let artifacts = Artifacts {
            binary: self.binary.into_vec(),
            text: self.text,
            listing: self.listing,
            printed: self.printed,
            reflection: None,
            direct3d_reflection: self.direct3d_reflection.map(ByteBuf::into_vec),
            root_signature: self.root_signature.map(ByteBuf::into_vec),
            hash: self.hash.map(|(covers_source, digest)| Hash::new(covers_source, digest)),
            debug_database: self.debug_database.map(|(name, bytes)| Database::new(name, bytes.into_vec())),
            private_data: self.private_data.map(ByteBuf::into_vec),
        };
        (artifacts, self.warnings)
    }
}

impl PlacedWarning {
    /// `None` unless each place starts with one token and ends with one, and each is a plain warning.
    pub fn place_all(diagnostics: &[Diagnostic], source: &Fingerprint) -> Option<Vec<Self>> {
        let spans = diagnostics.iter().flat_map(|it| it.related.iter().map(|related| related.0).chain([it.span]));
        let (starts, ends) = (find(source, spans.clone(), |it| it.start), find(source, spans, |it| it.end));
        let place = |span: Span| match span {
            Span::NONE => Some(None),
            // It may lie between two tokens that touch here, and do not in another source.
            _ if span.start == span.end => None,
            _ => Some(Some([starts[&span.start].only()?, ends[&span.end].only()?])),
        };
        let mut previous = Span::NONE;
        let convert = |diagnostic: &Diagnostic| {
            let Diagnostic { severity: _, kind, span, message, related, help, correction: None } = diagnostic.clone()
            else {
                return None;
            };
            Some(Self {
                warning: crate::warnings().position(|warning| kind.warning() == Some(warning))?,
                message,
                help,
                place: place(span)?,
                related: related.into_iter().map(|(span, note)| Some((place(span)?, note))).collect::<Option<_>>()?,
                goes_back: span < std::mem::replace(&mut previous, span),
            })
        };
        diagnostics.iter().map(convert).collect()
    }

    /// The warnings at their places in `source`. `None` if a compile of that might merge or order them differently.
    pub fn restore_all(placed: &[Self], source: &Fingerprint) -> Option<Vec<Diagnostic>> {
        if placed.is_empty() {
            return Some(Vec::new());
        }
        let spans: Vec<Span> = source.spans().collect();
        let span = |place: Place| match place {
            Some([first, last]) => Some(Span { start: spans.get(first)?.start, end: spans.get(last)?.end }),
            None => Some(Span::NONE),
        };
        let restore = |placed: &Self| {
            let warning = crate::warnings().nth(placed.warning)?;
            let related = placed.related.iter().map(|(place, note)| Some((span(*place)?, note.clone())));
            Some(Diagnostic {
                related: related.collect::<Option<_>>()?,
                help: placed.help.clone(),
                ..Diagnostic::warning(warning, span(placed.place)?, &placed.message)
            })
        };
        let diagnostics: Vec<_> = placed.iter().map(restore).collect::<Option<_>>()?;
        let again = Self::place_all(&diagnostics, source)?;
        again.iter().zip(placed).all(|(again, placed)| again.goes_back == placed.goes_back).then_some(diagnostics)
    }
}

/// The tokens that start or end at an offset. A macro can make several of one argument.
#[derive(Default)]
struct Tokens {
    count: usize,
    last: usize,
}

impl Tokens {
    fn only(&self) -> Option<usize> {
        (self.count == 1).then_some(self.last)
    }
}

/// The tokens that have the same `side` as each of `spans`.
fn find(source: &Fingerprint, spans: impl Iterator<Item = Span>, side: fn(Span) -> u32) -> FxHashMap<u32, Tokens> {
    let mut found: FxHashMap<_, _> = spans.map(|span| (side(span), Tokens::default())).collect();
    if let Some((&first, &last)) = found.keys().min().zip(found.keys().max()) {
        for (position, span) in source.spans().enumerate().filter(|&(_, span)| (first..=last).contains(&side(span))) {
            if let Some(tokens) = found.get_mut(&side(span)) {
                *tokens = Tokens { count: tokens.count + 1, last: position };
            }
        }
    }
    found
}
