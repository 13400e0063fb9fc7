//! `--batch`.

use crate::Project;

#[test]
fn outputs_are_those_of_single_compiles() {
    let list = "# Both targets.\n\n\
                a.hlsl -D A={0,1,2} -DB={10,20} \"-DVALUE=A + B\" -Fo {A}-{B}.cso\n\
                a.hlsl -spirv -Fo a.spv\n";
    let project = Project::new().with("list", list);
    assert!(project.succeed("--batch list -T cs_6_0 -j 3").stderr.starts_with("7 compiled, 0 failed"));
    for (a, b) in [(0, 10), (0, 20), (1, 10), (1, 20), (2, 10), (2, 20)] {
        assert!(
            project.read(&format!("{a}-{b}.cso")) == project.binary(&format!("-T cs_6_0 a.hlsl -DVALUE={}", a + b))
        );
    }
    assert!(project.read("a.spv") == project.binary("-T cs_6_0 a.hlsl -spirv"));
}

#[test]
fn it_carries_on_past_failures_and_reports_them_in_order() {
    let project = Project::new().with("list", "-T cs_6_0 a.hlsl -D VALUE={one,2,three,4,five} -Fo {VALUE}.cso");
    let messages = |threads| {
        let stderr = project.fail(&format!("--batch list -j{threads}"), "list:1 with VALUE=three failed").stderr;
        stderr.split_once("2 compiled, 3 failed").unwrap().0.to_owned()
    };
    assert_eq!(messages(1), messages(5));
    assert_eq!(project.names(), ["2.cso", "4.cso", "a.hlsl", "list"]);
}

#[test]
fn a_bad_list_is_refused_before_anything_is_written() {
    for (line, words) in [
        ("a.hlsl -Fo ./first.cso", "list:1 and list:2 both write `./first.cso`"),
        ("a.hlsl -D VALUE={1,2} -Fo same.cso", "list:2 with VALUE=1 and list:2 with VALUE=2 both write"),
        ("a.hlsl -sprv", "list:2: unknown option"),
        ("\"a.hlsl", "list:2: a quote is never closed"),
        ("--batch other", "must be a compile"),
    ] {
        let project = Project::new().with("list", format!("a.hlsl -Fo first.cso\n{line}"));
        project.fail("-T cs_6_0 --batch list", words);
        assert_eq!(project.names(), ["a.hlsl", "list"]);
    }
}

#[test]
fn compiles_may_share_a_directory_of_debug_databases() {
    let project = Project::new().with("pdb/.keep", "").with("list", "a.hlsl -D VALUE={1,2} -Fo {VALUE}.cso");
    project.succeed("--batch list -T cs_6_0 -Zi -Fd pdb/");
    assert_eq!(std::fs::read_dir(project.path("pdb")).unwrap().count(), 3);
}
