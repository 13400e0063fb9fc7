//! `IDxcPdbUtils2`, and the older `IDxcPdbUtils`, which has mostly the same methods with another kind of string.

use std::ffi::c_void;
use std::sync::Mutex;

use hilsa_dxil::reflection::{Arguments, Compilation};

use crate::abi::{Bool, ObjectOut, Out};
use crate::blob::{Blob, BlobArgument};
use crate::com::{Class, Guid, HResult, Interface, Result, This, Unknown, guard, lock, methods};
use crate::includes::spell_like_dxc;
use crate::strings::BasicString;

pub const CLASS: Guid = Guid::new(0x54621dfb_f2ce_457e_ae8c_ec355faeec7c);

// The lists of strings.
const SOURCE_NAMES: usize = 0;
const FLAGS: usize = 1;
const ARGUMENTS: usize = 2;
const DEFINES: usize = 3;

// The single strings.
const PROFILE: usize = 0;
const ENTRY_POINT: usize = 1;
const MAIN_FILE: usize = 2;
const NAME: usize = 3;

#[derive(Default)]
pub struct PdbUtils(Mutex<Loaded>);

#[derive(Default)]
struct Loaded {
    compilation: Compilation,
    pairs: Vec<(String, String)>,
    lists: [Vec<String>; 4],
    strings: [Option<String>; 4],
}

impl Loaded {
    fn new(mut compilation: Compilation) -> Self {
        let mut pairs = match std::mem::take(&mut compilation.arguments) {
            Arguments::Words(words) => hilsa::command_line::pairs(&words),
            Arguments::Pairs(pairs) => pairs,
        };
        pairs.retain(|(name, value)| name != "D" || !value.is_empty());
        let values =
            |wanted: &'static str| pairs.iter().filter(move |pair| pair.0 == wanted).map(|pair| pair.1.clone());
        let words = |except: &[&str]| {
            let kept = pairs.iter().filter(|pair| !except.contains(&&*pair.0));
            let words = kept.flat_map(|(name, value)| [format!("-{name}"), value.clone()]);
            words.filter(|word| word != "-" && !word.is_empty()).collect()
        };
        let profile = values("T").next_back().or(compilation.profile.take());
        let implies_main = !pairs.is_empty() && !profile.as_ref().is_some_and(|profile| profile.starts_with("lib"));
        let entry_point = values("E").next_back().or(compilation.entry_point.take());
        let entry_point = if implies_main && entry_point.as_ref().is_none_or(String::is_empty) {
            Some("main".into())
        } else {
            entry_point
        };
        let main_file = compilation.main_file.as_deref().map(spell_like_dxc);
        let source_names = compilation.sources.iter().map(|source| spell_like_dxc(&source.0)).collect();
        Self {
            lists: [source_names, words(&["E", "T", "D"]), words(&[]), values("D").collect()],
            strings: [profile, entry_point, main_file, compilation.database_name.take()],
            pairs,
            compilation,
        }
    }
}

/// The kind of string that an interface hands out.
trait Text: Sized {
    fn of(text: &str) -> Result<Option<Self>>;
}

impl Text for Unknown {
    fn of(text: &str) -> Result<Option<Self>> {
        Ok(Some(Blob::wide(text)))
    }
}

impl Text for BasicString {
    /// An empty one is null.
    fn of(text: &str) -> Result<Option<Self>> {
        (!text.is_empty()).then(|| Self::new(text)).transpose()
    }
}

impl Class for PdbUtils {
    const INTERFACES: &[Interface] = &[
        Interface {
            ids: &[Guid::new(0x4315d938_f369_4f93_95a2_252017cc3807)],
            methods: methods![Self:
                load, count::<SOURCE_NAMES>, source, item::<Unknown, SOURCE_NAMES>, zero, library,
                count::<FLAGS>, item::<Unknown, FLAGS>, count::<ARGUMENTS>, item::<Unknown, ARGUMENTS>,
                pair_count, pair::<Unknown>, count::<DEFINES>, item::<Unknown, DEFINES>,
                string::<Unknown, PROFILE>, string::<Unknown, ENTRY_POINT>, string::<Unknown, MAIN_FILE>,
                hash, string::<Unknown, NAME>, compiler_version, zero, null, null, has_code, has_no_source,
            ],
        },
        Interface {
            ids: &[Guid::new(0xe6c9647e_9d6a_4c3b_b94c_524b5a6c343d)],
            methods: methods![Self:
                load, count::<SOURCE_NAMES>, source, item::<BasicString, SOURCE_NAMES>,
                count::<FLAGS>, item::<BasicString, FLAGS>, count::<ARGUMENTS>, item::<BasicString, ARGUMENTS>,
                pair_count, pair::<BasicString>, count::<DEFINES>, item::<BasicString, DEFINES>,
                string::<BasicString, PROFILE>, string::<BasicString, ENTRY_POINT>, string::<BasicString, MAIN_FILE>,
                hash, string::<BasicString, NAME>, has_code, retired, compiler_version, retired, retired,
                override_arguments, retired,
            ],
        },
    ];
}

extern "system" fn load(this: &This<PdbUtils>, blob: BlobArgument) -> HResult {
    guard(|| {
        let (blob, mut loaded) = (blob.get()?, lock(&this.0));
        *loaded = Loaded::default();
        let bytes = blob.bytes();
        *loaded = Loaded::new(hilsa::isolated(|| Compilation::parse(bytes)).map_err(|_| HResult::INVALID_ARGUMENT)?);
        Ok(())
    })
}

extern "system" fn count<const LIST: usize>(this: &This<PdbUtils>, out: Out<u32>) -> HResult {
    out.give(|| Ok(lock(&this.0).lists[LIST].len() as u32))
}

fn at<T>(list: &[T], index: u32) -> Result<&T> {
    list.get(index as usize).ok_or(HResult::INVALID_ARGUMENT)
}

extern "system" fn item<T: Text, const LIST: usize>(this: &This<PdbUtils>, index: u32, out: Out<Option<T>>) -> HResult {
    out.give(|| T::of(at(&lock(&this.0).lists[LIST], index)?))
}

extern "system" fn string<T: Text, const STRING: usize>(this: &This<PdbUtils>, out: Out<Option<T>>) -> HResult {
    out.give(|| lock(&this.0).strings[STRING].as_deref().map_or(Ok(None), T::of))
}

extern "system" fn source(this: &This<PdbUtils>, index: u32, out: ObjectOut) -> HResult {
    out.give_object(|| Ok(Blob::utf8(&at(&lock(&this.0).compilation.sources, index)?.1)))
}

extern "system" fn pair_count(this: &This<PdbUtils>, out: Out<u32>) -> HResult {
    out.give(|| Ok(lock(&this.0).pairs.len() as u32))
}

extern "system" fn pair<T: Text>(
    this: &This<PdbUtils>,
    index: u32,
    name: Out<Option<T>>,
    value: Out<Option<T>>,
) -> HResult {
    let unless_empty = |text: &str| if text.is_empty() { Ok(None) } else { T::of(text) };
    guard(|| {
        let loaded = lock(&this.0);
        let pair = at(&loaded.pairs, index)?;
        name.give(|| unless_empty(&pair.0)).ok()?;
        value.give(|| unless_empty(&pair.1)).ok()
    })
}

extern "system" fn hash(this: &This<PdbUtils>, out: ObjectOut) -> HResult {
    out.give_object(|| Ok(Blob::binary(&lock(&this.0).compilation.hash.ok_or(HResult::FAIL)?.to_bytes())))
}

extern "system" fn compiler_version(this: &This<PdbUtils>, out: ObjectOut) -> HResult {
    out.give_object(|| Ok(Unknown::new(lock(&this.0).compilation.compiler.clone().ok_or(HResult::FAIL)?)))
}

extern "system" fn has_code(this: &This<PdbUtils>) -> Bool {
    lock(&this.0).compilation.has_code.into()
}

extern "system" fn has_no_source(this: &This<PdbUtils>) -> Bool {
    lock(&this.0).compilation.sources.is_empty().into()
}

// Neither compiler stores the databases of libraries, a toolchain's data or the whole binary in a database.

extern "system" fn zero(_: &This<PdbUtils>, out: Out<u32>) -> HResult {
    out.give(|| Ok(0))
}

extern "system" fn null(_: &This<PdbUtils>, out: ObjectOut) -> HResult {
    out.give(|| Ok(None))
}

extern "system" fn library(_: &This<PdbUtils>, _index: u32, out: ObjectOut, _name: ObjectOut) -> HResult {
    out.give_object(|| Err(HResult::INVALID_ARGUMENT))
}

// DXC itself no longer offers the methods that compile a database's source again.

extern "system" fn retired(_: &This<PdbUtils>, _: *const c_void) -> HResult {
    HResult::NOT_IMPLEMENTED
}

extern "system" fn override_arguments(_: &This<PdbUtils>, _pairs: *const c_void, _count: u32) -> HResult {
    HResult::NOT_IMPLEMENTED
}
