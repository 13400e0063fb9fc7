//! The command under a limit on address space, as build farms set one.

use crate::Project;

#[test]
fn a_compile_fits_in_little_address_space() {
    let project = Project::new();
    project.shell("ulimit -v 80000; hilsa -T cs_6_0 a.hlsl -Fo a.cso");
    assert_eq!(project.read("a.cso"), project.binary("-T cs_6_0 a.hlsl"));
}

#[test]
fn a_batch_fits_however_many_threads_it_is_given() {
    let list = "a.hlsl -D A={0,1,2,3,4,5,6,7} -D B={0,1,2,3,4,5,6,7} -D C={0,1} -DVALUE=A+B+C -Fo /dev/null";
    let project = Project::new().with("list", list);
    for kilobytes in [100_000, 300_000, 1_000_000, 4_000_000] {
        let run = project.shell(&format!("ulimit -v {kilobytes}; hilsa -T cs_6_0 --batch list -j 64"));
        assert!(run.stderr.starts_with("128 compiled, 0 failed"), "{kilobytes}: {}", run.stderr);
    }
}
