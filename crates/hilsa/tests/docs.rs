//! Keeps the generated parts of the manual equal to the tables that they come from.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use hilsa::{Warning, WarningClass};

const MARKER: &str = "<!-- The rest is generated. UPDATE_EXPECT=1 cargo test -p hilsa --test docs -->\n";

fn expect_page(name: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name);
    let page = fs::read_to_string(&path).unwrap();
    let (written, _) = page.split_once(MARKER).unwrap();
    if let Err(difference) = hilsa_testkit::expect_file(&path, &format!("{written}{MARKER}{generated}")) {
        panic!("{difference}");
    }
}

#[test]
fn the_command_line_page_is_current() {
    expect_page("command-line.md", &hilsa::command_line::reference());
}

#[test]
fn the_warnings_page_is_current() {
    let row = |warning: &Warning| {
        let class = match warning.class {
            WarningClass::SharedWithDxc => "shared",
            WarningClass::Own => "own",
            WarningClass::Strict => "strict",
            WarningClass::OptIn => "opt-in",
            WarningClass::QuietBefore202x => "quiet",
            WarningClass::ErrorByDefault => "error",
            WarningClass::ErrorBefore202x => "legacy error",
            other => panic!("the page does not explain {other:?}"),
        };
        format!("| `{}` | {class} | {} |\n", warning.name, warning.doc.replace('|', "\\|"))
    };
    let rows: BTreeSet<String> = hilsa::warnings().map(row).collect();
    expect_page("warnings.md", &format!("\n| Name | Class | Meaning |\n|---|---|---|\n{}", String::from_iter(rows)));
}

#[test]
fn the_errors_page_is_current() {
    let rows: String = hilsa::errors().map(|(code, meaning)| format!("| `{code}` | {meaning} |\n")).collect();
    expect_page("errors.md", &format!("\n| Code | Meaning |\n|---|---|\n{rows}"));
}
