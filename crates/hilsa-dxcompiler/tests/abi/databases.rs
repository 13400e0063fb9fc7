//! Program databases, read by both libraries whichever wrote them.

use std::ptr;

use crate::SHADER;
use crate::containers::parts;
use crate::handler::Handler;
use crate::raw::{
    HASH, I_VERSION_INFO, Library, OBJECT, Object, PDB, Pointer, as_with_dxc, at, call, narrow_string, wide_string,
};
use crate::reflection::describe;

pub const PDB_UTILS: &str = "54621dfb-f2ce-457e-ae8c-ec355faeec7c";
pub const I_PDB_UTILS_2: &str = "4315d938-f369-4f93-95a2-252017cc3807";
const I_PDB_UTILS: &str = "e6c9647e-9d6a-4c3b-b94c-524b5a6c343d";

const SOURCE: &str = "#include \"lib/shader.hlsli\"\n// größe\n";

/// Where one of the two interfaces has its methods, and how it gives a string.
struct Interface {
    id: &'static str,
    /// The first of the methods from `GetFlagCount` to `GetName`, which both have in one order.
    flag_count: usize,
    is_full: usize,
    version: usize,
    text: fn(usize) -> String,
}

const INTERFACES: [Interface; 2] = [
    Interface { id: I_PDB_UTILS, flag_count: 7, is_full: 20, version: 22, text: basic_string },
    Interface {
        id: I_PDB_UTILS_2,
        flag_count: 9,
        is_full: 26,
        version: 22,
        text: |address| Object(ptr::with_exposed_provenance_mut(address)).wide_text(),
    },
];

fn basic_string(address: usize) -> String {
    // SAFETY: a `BSTR` has its size before it.
    let size = unsafe { ptr::with_exposed_provenance::<u32>(address - 4).read() };
    let text = wide_string(address);
    assert_eq!(size as usize, text.chars().count() * size_of::<widestring::WideChar>());
    text
}

#[derive(Debug, PartialEq)]
struct Contents {
    sources: Vec<(Option<String>, Vec<u8>)>,
    /// Flags, arguments and macros.
    lists: [Vec<Option<String>>; 3],
    pairs: Vec<[Option<String>; 2]>,
    /// The profile, the entry point, the main file and the database's name.
    names: [Option<String>; 4],
    hash: Option<Vec<u8>>,
    is_full: bool,
    version: Option<String>,
}

fn read(library: &Library, interface: &Interface, bytes: &[u8]) -> Contents {
    let (utils, first) = (library.create(PDB_UTILS, interface.id).unwrap(), interface.flag_count);
    assert_eq!(utils.status(3, &[at(library.blob(bytes).0)]), 0);
    let unless_null = |address: usize| (address != 0).then(|| (interface.text)(address));
    let text = |slot, key: &[usize]| {
        let mut address = 0_usize;
        assert_eq!(utils.status(slot, &[key, &[at(&raw mut address)]].concat()), 0);
        unless_null(address)
    };
    let indices = |slot| 0..utils.number(slot, &[]) as usize;
    let pair = |index| {
        let mut name = 0_usize;
        let value = text(first + 5, &[index, at(&raw mut name)]);
        [unless_null(name), value]
    };
    Contents {
        sources: indices(4).map(|index| (text(6, &[index]), utils.make(5, &[index]).unwrap().bytes())).collect(),
        lists: [first, first + 2, first + 6].map(|slot| indices(slot).map(|index| text(slot + 1, &[index])).collect()),
        pairs: indices(first + 4).map(pair).collect(),
        names: [8, 9, 10, 12].map(|offset| text(first + offset, &[])),
        hash: utils.make(first + 11, &[]).ok().map(|hash| hash.bytes()),
        is_full: call(utils.0, interface.is_full, &[]) as u8 != 0,
        version: utils.make(interface.version, &[]).ok().map(|it| version(&it)),
    }
}

fn version(object: &Object) -> String {
    let (mut major, mut commits, mut commit) = (0_u32, 0_u32, 0_usize);
    let minor = object.query(I_VERSION_INFO).unwrap().number(3, &[at(&raw mut major)]);
    object.status(5, &[at(&raw mut commits), at(&raw mut commit)]);
    format!("{major}.{minor}.{commits} {:?}", narrow_string(commit))
}

fn compile(library: &Library, line: &str) -> Object {
    let handler = Handler::new(library, &[("shader.hlsli", SHADER)]);
    let result = library.compile_with(SOURCE.as_bytes(), 0, &format!("dir/a.hlsl /DVALUE=2 {line}"), handler.pointer());
    result.outcome().unwrap();
    result
}

#[test]
fn we_read_the_debug_information_of_both_compilers_as_dxc_does() {
    let cases = [
        ("-T cs_6_0 -Zi -O2 -I inc -Wno-conversion", PDB),
        ("-T cs_6_6 -E main -Zs -Fd named.pdb", PDB),
        ("-T lib_6_3 -Zi -HV 2018", PDB),
        ("-T cs_6_0 -Zi -Qembed_debug -Zpr -D EMPTY", OBJECT),
        ("-T lib_6_3 -Zi -Qembed_debug", OBJECT),
        ("-T cs_6_0 -Zi", OBJECT),
        ("-T cs_6_0", OBJECT),
    ];
    for compiler in [Library::real(), Library::ours()] {
        for (line, kind) in cases {
            let bytes = compile(&compiler, line).output(kind).unwrap();
            as_with_dxc(|library| (line, INTERFACES.each_ref().map(|interface| read(library, interface, &bytes))));
        }
    }
}

#[test]
fn our_database_tells_of_its_compile() {
    let result = compile(&Library::ours(), "-T cs_6_2 -Zi");
    let (name, database) = result.named_output(PDB).unwrap();
    let contents = read(&Library::real(), &INTERFACES[1], &database);
    let texts: Vec<_> = contents.sources.iter().map(|source| source.1.strip_suffix(&[0]).unwrap()).collect();
    assert_eq!(texts, [SOURCE, SHADER].map(str::as_bytes));
    assert_eq!(contents.names.map(|it| it.unwrap().replace('\\', "/")), ["cs_6_2", "main", "./dir/a.hlsl", &name]);
    assert_eq!(contents.lists[2], [Some("VALUE=2".into())]);
    assert_eq!(contents.hash, result.output(HASH));
    assert_eq!(contents.version, Some(format!("1.9.0 Some(\"hilsa-{}\")", hilsa::VERSION)));
}

#[test]
fn a_database_stands_in_for_its_container() {
    for compiler in [Library::real(), Library::ours()] {
        let result = compile(&compiler, "-T cs_6_0 -Zi");
        let database = result.output(PDB).unwrap();
        let (hash, ..) = as_with_dxc(|library| {
            let mut hash: Pointer = ptr::null_mut();
            let container = library.utils().make(15, &[at(library.blob(&database).0), at(&raw mut hash)]).unwrap();
            (
                Object(hash).bytes(),
                parts(library, &container.bytes()),
                parts(library, &database),
                describe(&library.reflect(&database).unwrap()),
            )
        });
        assert_eq!(hash, result.output(HASH).unwrap()[4..]);
    }
}
