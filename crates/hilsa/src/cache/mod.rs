//! Work that is done once for many compiles.
//!
//! | What is kept | Under | Saves |
//! |---|---|---|
//! | A record of a compile | Its options | All of it, if its files have the same tokens; checking, if only inert bodies differ. |
//! | A result | The options, and the tokens that the roots reach | All after checking. |
//! | That a function body is [inert](hilsa_syntax::reuse) | Its tokens and those that it sees | Checking it, unless it is reached. |
//! | A preamble, in memory alone | A first header, with its files and the macros that it names | Reading and checking it. |
//!
//! Only compiles without errors leave anything, and whatever is in doubt is done again.

mod bounded;
mod reads;
mod record;
mod result;

use std::fmt;
use std::sync::Arc;

use hilsa_sema::Checkpoint;
use hilsa_syntax::reuse::{InertBody, KnownBodies, Preambles};
use hilsa_syntax::{Digest, FileSystem};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::bounded::Bounded;
use self::reads::Reads;
use self::record::Record;
pub(crate) use self::result::{PlacedWarning, StoredResult};
use crate::clock::Stopwatch;
use crate::reflect::Reflection;
use crate::{Artifacts, Options, Output, pipeline};

/// Enough for the permutations that stand near each other in a list.
const MAX_RESULT_BYTES: usize = 4 << 20;
/// A large engine's headers have about a thousand, for each target and set of declarations.
const MAX_KNOWN_BODIES: usize = 56 << 10;

/// Shares work between compiles, on any number of threads. Each [`Output`] is that of [`compile`](crate::compile),
/// but for its timings.
///
/// It goes by the contents of files, so it may outlive any change to them.
///
/// ```
/// use hilsa::{Cache, Memory, Options, Target};
///
/// let files = Memory::from_iter([("a.hlsl", "float4 main() : SV_Target { return SHADE; }")]);
/// let cache = Cache::default();
/// for shade in ["0", "0.5", "1"] {
///     let options = Options::new("a.hlsl", "ps_6_0".parse()?, Target::Dxil).define("SHADE", shade);
///     cache.compile(&options, &files).into_result()?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cache {
    storage: Box<dyn Storage>,
    /// Part of every key.
    build: Digest,
    keeps_records: bool,
    inert_bodies: Arc<Bounded<()>>,
    preambles: Preambles<Checkpoint>,
}

/// Where a [`Cache`] keeps its entries. It may lose or damage any of them, which costs only time.
///
/// It is called as by [`isolated`](crate::isolated).
pub trait Storage: Send + Sync {
    /// What was last put under `key`.
    fn get(&self, key: &[u8; 16]) -> Option<Vec<u8>>;
    /// Adds an entry, or replaces one.
    fn put(&self, key: &[u8; 16], entry: Vec<u8>);
}

/// Turns a reflection into the texts that are wanted of it, since only those can be stored.
pub(crate) struct Printer<'a> {
    /// Tells one choice of texts from another.
    pub settings: String,
    pub print: &'a dyn Fn(&Reflection) -> Vec<Option<String>>,
}

/// One compile's use of a cache.
pub(crate) struct Session<'a> {
    cache: &'a Cache,
    printer: Option<Printer<'a>>,
    /// Of the entry that holds the compile's artifacts, once there is one.
    result: Option<Digest>,
    /// At first that of the last such compile.
    pub checking: Checking,
}

/// What the checking of a compile has found.
#[derive(Default)]
pub(crate) struct Checking {
    pub inert_bodies: Vec<InertBody>,
    /// The digest of the fingerprint, if nothing was reported.
    pub silent_source: Option<Digest>,
}

impl Default for Cache {
    /// For one build, in which no compile comes twice. It takes a few megabytes, and some 30 more for large headers.
    fn default() -> Self {
        Self { keeps_records: false, ..Self::in_memory(MAX_RESULT_BYTES) }
    }
}

impl Cache {
    /// For a program that builds again and again. It remembers whole compiles, in about `max_bytes` more.
    pub fn in_memory(max_bytes: usize) -> Self {
        Self::with_storage(Bounded::<Vec<u8>>::new(max_bytes), b"")
    }

    /// Remembers whole compiles in `storage`. `build` must tell this build of hilsa from every other that uses it,
    /// as a hash of the program does.
    pub fn with_storage(storage: impl Storage + 'static, build: &[u8]) -> Self {
        let (inert_bodies, preambles) = (Arc::new(Bounded::new(MAX_KNOWN_BODIES)), Preambles::default());
        Self { storage: Box::new(storage), build: Digest::of(build), keeps_records: true, inert_bodies, preambles }
    }

    /// As [`compile`](crate::compile). A compile that makes a reflection or a listing shares only the checking.
    pub fn compile(&self, options: &Options, files: &dyn FileSystem) -> Output {
        self.compile_and_print(options, files, None)
    }

    /// With a `printer`, the artifacts have its texts in place of the reflection.
    pub(crate) fn compile_and_print(
        &self,
        options: &Options,
        files: &dyn FileSystem,
        printer: Option<Printer>,
    ) -> Output {
        if options.dump_ir {
            return crate::compile(options, files);
        }
        let session = Session { cache: self, printer, result: None, checking: Checking::default() };
        crate::run_isolated(options, files, |files| session.run(options, &Reads::new(files)))
    }

    fn load<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let entry = self.storage.get(&key.0)?;
        let (payload, checksum) = entry.split_last_chunk()?;
        (key.with(payload) == Digest(*checksum)).then(|| postcard::from_bytes(payload).ok())?
    }

    fn store(&self, key: Digest, value: &impl Serialize) {
        // It fails for a path that is not Unicode.
        if let Ok(payload) = postcard::to_stdvec(value) {
            self.store_payload(key, payload);
        }
    }

    fn store_payload(&self, key: Digest, mut payload: Vec<u8>) {
        payload.extend(key.with(&payload).0);
        self.storage.put(&key.0, payload);
    }

    fn remember_bodies(&self, checking: &Checking) {
        let keys = Vec::from_iter(checking.inert_bodies.iter().map(|body| (body.key(), (), 1)));
        self.inert_bodies.extend(keys);
    }
}

impl<'a> Session<'a> {
    fn run(mut self, options: &Options, reads: &Reads) -> Output {
        let (cache, start) = (self.cache, Stopwatch::start());
        let key = cache.keeps_records.then(|| self.key("record", options));
        let earlier = key.and_then(|key| cache.load::<Record>(key));
        if let Some(earlier) = &earlier {
            if let Some(output) = earlier.replay(reads, |key| cache.load(key)) {
                return Output { timings: vec![("cache", start.elapsed())], ..output };
            }
            self.checking = earlier.checking();
            cache.remember_bodies(&self.checking);
        }
        let mut output =
            pipeline::run_sharing(options, reads, &mut self).unwrap_or_else(|| pipeline::run(options, reads));
        let Ok(artifacts) = &mut output.result else { return output };
        self.print(artifacts);
        cache.remember_bodies(&self.checking);
        if let Some(key) = key
            && let Some(result) = self.result.or_else(|| self.store_unshared(artifacts))
        {
            cache.store(key, &Record::new(options, &output, reads, result, &self.checking, earlier.as_ref()));
        }
        output
    }

    /// Stores artifacts that only a record leads to, under their own digest.
    fn store_unshared(&self, artifacts: &Artifacts) -> Option<Digest> {
        let payload = postcard::to_stdvec(&StoredResult::new(artifacts, Vec::new())?).ok()?;
        let key = self.cache.build.with(&payload);
        self.cache.store_payload(key, payload);
        Some(key)
    }

    /// `Debug` is derived all the way down, and so covers any option that is added.
    fn key(&self, purpose: &str, options: &Options) -> Digest {
        let printing = self.printer.as_ref().map(|printer| &printer.settings);
        self.cache.build.with(format!("{purpose}{options:?}{printing:?}"))
    }

    fn print(&self, artifacts: &mut Artifacts) {
        if let Some(printer) = &self.printer
            && let Some(reflection) = artifacts.reflection.take()
        {
            artifacts.printed = (printer.print)(&reflection);
        }
    }

    pub fn preambles(&self) -> &'a Preambles<Checkpoint> {
        &self.cache.preambles
    }

    /// The bodies that need no checking, and what sets their keys apart.
    pub fn known_bodies(&self, options: &Options) -> (Arc<dyn KnownBodies>, Digest) {
        (self.cache.inert_bodies.clone(), self.cache.build.with(format!("{:?}", options.warnings)))
    }

    /// The key of the result that the back end makes of `source`, whatever files and macros that came from.
    pub fn result_key(&self, options: &Options, source: Digest) -> Digest {
        let (input, defines, include_dirs) = Default::default();
        self.key("result", &Options { input, defines, include_dirs, ..options.clone() }).then(source)
    }

    /// Gives what `adapt` makes of a stored result.
    pub fn load_result<T>(&mut self, key: Digest, adapt: impl FnOnce(StoredResult) -> Option<T>) -> Option<T> {
        let adapted = adapt(self.cache.load(key)?)?;
        self.result = Some(key);
        Some(adapted)
    }

    pub fn store_result(&mut self, key: Digest, artifacts: &mut Artifacts, warnings: Vec<PlacedWarning>) {
        self.print(artifacts);
        if let Some(result) = StoredResult::new(artifacts, warnings) {
            self.cache.store(key, &result);
            self.result = Some(key);
        }
    }
}

impl KnownBodies for Bounded<()> {
    fn contains(&self, key: Digest) -> bool {
        self.get(key).is_some()
    }
}

impl Storage for Bounded<Vec<u8>> {
    fn get(&self, key: &[u8; 16]) -> Option<Vec<u8>> {
        self.get(Digest(*key))
    }

    fn put(&self, key: &[u8; 16], mut entry: Vec<u8>) {
        entry.shrink_to_fit();
        let size = entry.len();
        self.extend([(Digest(*key), entry, size)]);
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Cache").finish_non_exhaustive()
    }
}
