//! What a compile read and what came of it, so that the same compile need only look at the files.

use std::io::ErrorKind;
use std::path::PathBuf;

use hilsa_syntax::reuse::InertBody;
use hilsa_syntax::{Digest, SourceFile};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteArray, ByteBuf};

use super::reads::{Answer, Reads};
use super::{Checking, StoredResult};
use crate::diagnostic::StoredDiagnostic;
use crate::{Goal, Options, Output};

type StoredDigest = ByteArray<16>;

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// In the order of asking, so that a replay stops before it reads what a compile would not.
    lookups: Vec<(PathBuf, Found)>,
    dependencies: Vec<String>,
    diagnostics: Vec<StoredDiagnostic>,
    /// The key of the artifacts.
    result: StoredDigest,
    /// A [`StoredChecking`], which is decoded only if the files have changed.
    checking: ByteBuf,
}

type StoredChecking = (Vec<(usize, StoredDigest, StoredDigest, bool)>, Option<StoredDigest>);

#[derive(Serialize, Deserialize)]
enum Found {
    File {
        /// Files are numbered by identity, which `#pragma once` goes by.
        number: usize,
        text: StoredDigest,
        /// Unless the places of the tokens matter as well.
        tokens: Option<StoredDigest>,
    },
    /// A file that appears here hides one further along the include path.
    Nothing {
        is_denied: bool,
    },
    Names(StoredDigest),
}

#[derive(Default)]
struct Numbering(FxHashMap<PathBuf, usize>);

impl Numbering {
    fn number(&mut self, file: &SourceFile) -> usize {
        let next = self.0.len();
        *self.0.entry(file.identity().into()).or_insert(next)
    }
}

impl Record {
    /// An `earlier` record of the compile has the digests of the files that are still the same.
    pub fn new(
        options: &Options,
        output: &Output,
        reads: &Reads,
        result: Digest,
        checking: &Checking,
        earlier: Option<&Self>,
    ) -> Self {
        let known = earlier.iter().flat_map(|earlier| &earlier.lookups).filter_map(|lookup| match lookup.1 {
            Found::File { text, tokens, .. } => Some((text, tokens?)),
            Found::Nothing { .. } | Found::Names(_) => None,
        });
        let known: FxHashMap<_, _> = known.collect();
        let quoted = output.diagnostics.iter().flat_map(|diagnostic| diagnostic.quoted_files());
        let quoted: FxHashSet<_> = quoted.map(SourceFile::identity).collect();
        let places_matter = output.depends_on_places || options.debug_info || options.goal == Goal::Preprocessed;
        let mut numbering = Numbering::default();
        let mut describe = |answer: Answer| match answer {
            Answer::File(file) => {
                let text = stored(file.text_digest());
                let tokens = || known.get(&text).copied().or_else(|| file.token_digest().map(stored));
                let is_exact = places_matter || quoted.contains(file.identity());
                Found::File { number: numbering.number(&file), text, tokens: if is_exact { None } else { tokens() } }
            }
            Answer::Error(error) => Found::Nothing { is_denied: error.kind() == ErrorKind::PermissionDenied },
            Answer::Names(names) => Found::Names(digest_of_names(&names)),
        };
        let bodies =
            checking.inert_bodies.iter().map(|it| (it.number, stored(it.context), stored(it.tokens), it.is_reached));
        let checking: StoredChecking = (bodies.collect(), checking.silent_source.map(stored));
        Self {
            lookups: reads.answers().into_iter().map(|(path, answer)| (path, describe(answer))).collect(),
            dependencies: output.dependencies.clone(),
            diagnostics: output.diagnostics.iter().map(StoredDiagnostic::new).collect(),
            result: stored(result),
            checking: postcard::to_stdvec(&checking).unwrap_or_default().into(),
        }
    }

    /// The compile's output, if the files are as they were and `load` still has the result.
    pub fn replay(&self, reads: &Reads, load: impl FnOnce(Digest) -> Option<StoredResult>) -> Option<Output> {
        let mut numbering = Numbering::default();
        let holds = |(path, found): &(PathBuf, Found)| match (reads.ask(path, matches!(found, Found::Names(_))), found)
        {
            (Answer::File(file), &Found::File { number, text, tokens }) => {
                numbering.number(&file) == number
                    && (stored(file.text_digest()) == text
                        || tokens.is_some() && file.token_digest().map(stored) == tokens)
            }
            (Answer::Error(error), &Found::Nothing { is_denied }) => {
                is_denied == (error.kind() == ErrorKind::PermissionDenied)
            }
            (Answer::Names(names), Found::Names(digest)) => digest_of_names(&names) == *digest,
            _ => false,
        };
        self.lookups.iter().all(holds).then_some(())?;
        let diagnostics = self.diagnostics.iter().map(StoredDiagnostic::restore).collect::<Option<_>>()?;
        let (artifacts, _) = load(Digest(*self.result))?.into_parts();
        Some(Output { dependencies: self.dependencies.clone(), ..Output::new(Ok(artifacts), diagnostics) })
    }

    pub fn checking(&self) -> Checking {
        let (bodies, silent_source): StoredChecking = postcard::from_bytes(&self.checking).unwrap_or_default();
        let body = |&(number, context, tokens, is_reached): &(_, StoredDigest, StoredDigest, _)| InertBody {
            number,
            context: Digest(*context),
            tokens: Digest(*tokens),
            is_reached,
        };
        Checking { inert_bodies: bodies.iter().map(body).collect(), silent_source: silent_source.map(|it| Digest(*it)) }
    }
}

fn stored(digest: Digest) -> StoredDigest {
    digest.0.into()
}

fn digest_of_names(names: &[String]) -> StoredDigest {
    stored(names.iter().fold(Digest::default(), Digest::with))
}
