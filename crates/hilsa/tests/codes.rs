//! Triggers every diagnostic code, with the small cases in `codes/`. docs/testing.md describes their form.

use std::collections::BTreeSet;
use std::fs;

use hilsa::{CommandLine, Diagnostic, Memory, Options, Severity, Target};

/// These have tests of their own, since no source can trigger them.
const NOT_FROM_SOURCE: &[&str] = &["invalid-library", "link-conflict", "unreadable-input", "host", "internal"];

struct Case {
    place: String,
    code: String,
    arguments: String,
    message: String,
    declarations: String,
    body: String,
}

fn cases() -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for path in fs::read_dir("tests/codes").unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_none_or(|extension| extension != "txt") {
            continue;
        }
        for (number, line) in (1..).zip(fs::read_to_string(&path).unwrap().lines()) {
            if let Some(statements) = line.strip_prefix("    > ") {
                cases.last_mut().unwrap().body += &repeat(statements);
            } else if let Some(declarations) = line.strip_prefix("    ") {
                cases.last_mut().unwrap().declarations += &(repeat(declarations) + "\n");
            } else if !line.is_empty() {
                let (head, message) = line.split_once(": ").unwrap_or_else(|| panic!("`{line}` has no message"));
                let (code, arguments) = head.split_once(' ').unwrap_or((head, ""));
                let place = format!("{}:{number}", path.display());
                let [code, arguments, message, declarations, body] = [code, arguments, message, "", ""].map(Into::into);
                cases.push(Case { place, code, arguments, message, declarations, body });
            }
        }
    }
    cases
}

/// Expands each `@COUNT{text}`, in which `$this` counts from 0, `$next` from 1, and `\}` is a brace.
fn repeat(line: &str) -> String {
    let Some((before, rest)) = line.split_once('@') else { return line.into() };
    let (count, rest) = rest.split_once('{').unwrap();
    let end = rest.match_indices('}').map(|found| found.0).find(|&at| !rest[..at].ends_with('\\')).unwrap();
    let text = rest[..end].replace("\\}", "}");
    let copy = |index: usize| text.replace("$this", &index.to_string()).replace("$next", &(index + 1).to_string());
    format!("{before}{}{}", String::from_iter((0..count.parse().unwrap()).map(copy)), repeat(&rest[end + 1..]))
}

impl Case {
    fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut source = format!("RWBuffer<uint> Out;\n{}", self.declarations);
        if !source.contains("main(") && !source.contains("PASS_THROUGH") {
            source += &format!("[numthreads(1, 1, 1)] void main() {{ {} }}\n", self.body);
        }
        let files = Memory::from_iter([
            ("case.hlsl", &*source),
            ("stages.hlsli", include_str!("codes/stages.hlsli")),
            ("endless.hlsli", include_str!("codes/endless.hlsli")),
        ]);
        let arguments: Vec<_> = "-T cs_6_6 case.hlsl".split(' ').chain(self.arguments.split_whitespace()).collect();
        hilsa::compile(&CommandLine::parse(&arguments, &files).unwrap().options, &files).diagnostics
    }

    /// The expected diagnostic must come, and no other error before it.
    fn failure(&self) -> Option<String> {
        let diagnostics = self.diagnostics();
        let is_expected = |found: &Diagnostic| found.code == self.code && found.message.contains(&self.message);
        let may_follow_errors = self.code == "too-many-errors";
        let first =
            diagnostics.iter().find(|it| is_expected(it) || it.severity == Severity::Error && !may_follow_errors);
        let found = || diagnostics.iter().take(3).map(|it| format!("\n    {}: {}", it.code, it.message));
        (!first.is_some_and(is_expected)).then(|| {
            format!("{}: expected {}: {}{}\n", self.place, self.code, self.message, String::from_iter(found()))
        })
    }
}

#[test]
fn each_case_gives_its_diagnostic() {
    let failures: String = cases().iter().filter_map(Case::failure).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn every_code_has_a_case() {
    let tested: BTreeSet<_> = cases().into_iter().map(|case| case.code).collect();
    let codes = hilsa::errors().map(|(code, _)| code).chain(hilsa::warnings().map(|warning| warning.name));
    let missing: BTreeSet<_> =
        codes.filter(|code| !tested.contains(*code) && !NOT_FROM_SOURCE.contains(code)).collect();
    assert!(missing.is_empty(), "add a case to tests/codes for {missing:?}");
}

#[test]
fn no_error_shares_its_code_with_a_warning() {
    let warnings: BTreeSet<_> = hilsa::warnings().map(|warning| warning.name).collect();
    assert_eq!(hilsa::errors().find(|(code, _)| warnings.contains(code)), None);
}

#[test]
fn faults_outside_the_source_have_codes() {
    struct Panicking;
    impl hilsa::FileSystem for Panicking {
        fn read(&self, _: &std::path::Path) -> std::io::Result<std::sync::Arc<hilsa::SourceFile>> {
            panic!("planted")
        }
    }
    let options = Options::new("case.hlsl", "cs_6_0".parse().unwrap(), Target::Dxil);
    assert_eq!(hilsa::compile(&options, &Memory::default()).diagnostics[0].code, "unreadable-input");
    assert_eq!(hilsa::compile(&options, &Panicking).diagnostics[0].code, "internal");
    assert_eq!(Diagnostic::error("cannot write the output").code, "host");
}
