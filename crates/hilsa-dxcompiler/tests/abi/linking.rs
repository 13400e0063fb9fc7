//! `IDxcLinker`. The `hilsa` crate's tests run what it links; these are about the interface.

use crate::containers::validate;
use crate::raw::{Library, Object, Strings, as_with_dxc, at};

const LINKER: &str = "ef6a8087-b0ea-4d56-9e45-d07e1a8b7806";
const I_LINKER: &str = "f1b5be2a-62dd-4327-a1c2-42ac1e1e78e6";
const INVALID_ARGUMENT: u32 = 0x8007_0057;
const CONTAINER_INVALID: u32 = 0x80AA_000D;

pub struct Linker<'a>(&'a Library, Object);

impl<'a> Linker<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self(library, library.create(LINKER, I_LINKER).unwrap())
    }

    pub fn register(&self, name: &str, binary: &[u8]) -> u32 {
        self.1.status(3, &[Strings::new([name]).addresses[0], at(self.0.blob(binary).0)])
    }

    /// A binary that DXC's validator has passed, or the status and the errors.
    pub fn link(&self, entry: &str, profile: &str, names: &[&str], line: &str) -> Result<Vec<u8>, (u32, String)> {
        let [target, names, words] = [&[entry, profile], names, &line.split_whitespace().collect::<Vec<_>>()]
            .map(|it| Strings::new(it.iter().copied()));
        let result = self.1.make(4, &[&target.addresses[..], &names.array(), &words.array()].concat());
        let binary = result.map_err(|status| (status, String::new()))?.outcome()?.bytes();
        validate(&Library::real(), &binary, 0).unwrap();
        Ok(binary)
    }
}

#[test]
fn misuse_gives_the_statuses_that_dxc_gives() {
    let (registered, linked) = as_with_dxc(|library| {
        let caller =
            library.binary("float f(); [shader(\"pixel\")] float main() : SV_Target { return f(); }", "-T lib_6_3");
        let (callee, linker) = (library.binary("export float f() { return 2; }", "-T lib_6_3"), Linker::new(library));
        let registered = [("caller", &caller[..]), ("callee", &callee), ("callee", &caller), ("text", b"no container")]
            .map(|(name, binary)| linker.register(name, binary));
        let links: [(&str, &str, &[&str]); 6] = [
            ("main", "ps_6_3", &["caller", "callee"]),
            ("", "lib_6_3", &["caller", "callee"]),
            ("main", "ps_6_3", &["caller"]),
            ("other", "ps_6_3", &["caller", "callee"]),
            ("main", "ps_6_3", &["caller", "callee", "absent"]),
            ("main", "ps_6_3", &[]),
        ];
        (registered, links.map(|(entry, profile, names)| linker.link(entry, profile, names, "").err().map(|it| it.0)))
    });
    assert_eq!(registered, [0, 0, INVALID_ARGUMENT, CONTAINER_INVALID]);
    assert_eq!(linked.map(|status| status.is_none()), [true, true, false, false, false, false]);
}

#[test]
fn arguments_apply_and_errors_name_their_cause() {
    let library = Library::ours();
    let linker = Linker::new(&library);
    linker
        .register("only", &library.binary("[shader(\"pixel\")] float main() : SV_Target { return 1; }", "-T lib_6_3"));
    let link = |names, line| linker.link("main", "ps_6_0", names, line);
    assert!(link(&["only"], "-Qstrip_reflect").unwrap().len() < link(&["only"], "").unwrap().len());
    assert!(link(&["absent"], "").unwrap_err().1.contains("no library is registered as `absent`"));
    assert!(link(&["only"], "-unheard-of").unwrap_err().1.contains("unknown option"));
}
