//! Names, devices and open files on Windows.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;

use crate::{Project, SHADER};

const SHARE_READ: u32 = 1;
const SHARE_WRITE: u32 = 2;
const SHARE_DELETE: u32 = 4;

#[test]
fn no_spelling_of_a_source_is_replaced() {
    let project = Project::new().with("b.hlsl", "#include \"a.hlsl\"");
    fs::hard_link(project.path("a.hlsl"), project.path("link.hlsl")).unwrap();
    let verbatim = fs::canonicalize(project.path("a.hlsl")).unwrap();
    for name in ["a.hlsl", "A.HLSL", "a.hlsl.", r".\a.hlsl", "link.hlsl", verbatim.to_str().unwrap()] {
        for input in ["A.hlsl", "b.hlsl"] {
            project.fail(&format!("-T cs_6_0 {input} -Fo \"{name}\""), "one of the source files");
        }
    }
    assert_eq!(project.text("a.hlsl"), SHADER);
}

#[test]
fn a_header_is_one_file_in_any_letter_case() {
    let includes = "#include \"once.h\"\n#include \"ONCE.H\"\n#include \"copy.h\"";
    let header = "#pragma once\nentered\n";
    let project = Project::new().with("b.hlsl", includes).with("once.h", header).with("copy.h", header);
    assert_eq!(project.succeed("-P b.hlsl -Fi -").stdout.matches("entered").count(), 2);
}

#[test]
fn two_spellings_of_one_output_are_refused() {
    for (first, second) in [("X.cso", "x.cso"), ("Ä.cso", "ä.cso"), ("out/x", r"OUT\x"), ("x.cso", "x.cso.")] {
        let list = format!("a.hlsl -Fo {first}\na.hlsl -Fo {second}");
        let project = Project::new().with("list", list).with("out/.keep", "");
        project.fail("-T cs_6_0 --batch list", "both write");
        project.fail(&format!("-T cs_6_0 a.hlsl -Fo {first} -Fc {second}"), "two outputs");
        assert_eq!(project.names(), ["a.hlsl", "list", "out"]);
    }
}

#[test]
fn the_null_device_takes_any_number_of_outputs() {
    let project = Project::new();
    project.succeed(r"-T cs_6_0 a.hlsl -Fo NUL -Fc nul -Fh \\.\NUL -Fe NUL");
    assert_eq!(project.names(), ["a.hlsl"]);
}

#[test]
fn an_output_that_another_program_holds_is_replaced_if_that_allows_writes() {
    let project = Project::new();
    let expected = project.binary("-T cs_6_0 a.hlsl");
    let hold = |sharing| {
        fs::write(project.path("a.cso"), expected.repeat(2)).unwrap();
        File::options().read(true).share_mode(sharing).open(project.path("a.cso")).unwrap()
    };
    for sharing in [SHARE_READ | SHARE_WRITE, SHARE_READ | SHARE_WRITE | SHARE_DELETE] {
        let _held = hold(sharing);
        project.succeed("-T cs_6_0 a.hlsl -Fo a.cso");
        assert!(project.read("a.cso") == expected, "{sharing}");
    }
    let _held = hold(SHARE_READ);
    project.fail("-T cs_6_0 a.hlsl -Fc a.txt -Fo a.cso", "cannot write `a.cso`");
    assert!(project.read("a.cso") == expected.repeat(2));
    assert_eq!(project.names(), ["a.cso", "a.hlsl", "binary.out"]);
}

#[test]
fn verbatim_paths_are_searched_and_reach_dependency_files_in_the_usual_form() {
    let project = Project::new().with("src/b.hlsl", "#include \"./../a.hlsl\"");
    let root = fs::canonicalize(project.path("")).unwrap();
    let rule = project.succeed(&format!(r#"-M "{}\src\b.hlsl""#, root.display())).stdout;
    let root = root.to_str().unwrap().strip_prefix(r"\\?\").unwrap().replace(' ', r"\ ");
    assert_eq!(rule, format!("{root}\\src\\b.hlsl: \\\n  {root}\\src\\b.hlsl \\\n  {root}\\a.hlsl\n"));
}
