//! What a compile prints about itself.

use serde_json::{Value, json};

use crate::Project;

const TWO_ERRORS: &str = "[numthreads(1, 1, 1)] void main() {\n  uint a = first;\n  uint b = second;\n}\n";
const TRUNCATION: &str = "-T cs_6_0 a.hlsl -Fo a.cso \"-DVALUE=uint2(1, 2)\"";

#[test]
fn each_format_gives_the_place() {
    let project = Project::new().with("b.hlsl", TWO_ERRORS);
    for (format, start) in
        [("clang", "b.hlsl:2:12: error: "), ("msvc", "b.hlsl(2,12): error: "), ("vi", "b.hlsl +2:12: error: ")]
    {
        let run = project.fail(&format!("-T cs_6_0 b.hlsl -fdiagnostics-format={format}"), "second");
        assert!(run.stderr.starts_with(start), "{}", run.stderr);
    }
}

#[test]
fn json_has_one_object_on_each_line() {
    let project = Project::new().with("größe 1.hlsl", TWO_ERRORS);
    let run = project.fail("-T cs_6_0 \"größe 1.hlsl\" -fdiagnostics-format=json", "first");
    let lines: Vec<Value> = run.stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.len(), 2);
    assert_eq!(lines[1]["severity"], "error");
    assert!(lines[1]["code"].is_string());
    assert_eq!(lines[1]["location"], json!({ "file": "größe 1.hlsl", "line": 3, "column": 12 }));
    assert_eq!(lines[1]["end"]["column"], 12 + "second".len());
}

#[test]
fn colour_is_off_in_a_pipe_unless_asked_for() {
    let project = Project::new().with("b.hlsl", TWO_ERRORS);
    assert!(!project.fail("-T cs_6_0 b.hlsl", "first").stderr.contains('\x1b'));
    project.fail("-T cs_6_0 b.hlsl -fdiagnostics-color=always", "\x1b[");
}

#[test]
fn errors_can_be_limited_and_sent_to_a_file() {
    let project = Project::new().with("b.hlsl", TWO_ERRORS);
    assert_eq!(project.fail("-T cs_6_0 b.hlsl -ferror-limit=1 -Fe log", "").stderr, "");
    assert!(project.text("log").contains("first") && !project.text("log").contains("second"));
}

#[test]
fn a_warning_can_be_hidden_or_made_an_error() {
    let project = Project::new();
    assert!(project.succeed(TRUNCATION).stderr.contains("[-Wconversion]"));
    for flags in ["-Wno-conversion", "-no-warnings", "-WX -Wno-conversion"] {
        assert_eq!(project.succeed(&format!("{TRUNCATION} {flags}")).stderr, "");
    }
    for flags in ["-WX", "-Werror=conversion"] {
        project.fail(&format!("{TRUNCATION} {flags}"), "error: ");
    }
    project.succeed(&format!("{TRUNCATION} -WX -Wno-error=conversion"));
}

#[test]
fn the_compiler_shows_its_phases_and_its_ir() {
    let run = Project::new().succeed("-T cs_6_0 a.hlsl -Fo a.cso --time-report --dump-ir");
    for words in ["before optimisation", "after optimisation", "store", "parse and check", "emit DXIL", "total"] {
        assert!(run.stderr.contains(words), "no `{words}` in {}", run.stderr);
    }
}
