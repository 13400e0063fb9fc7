//! `--cache`, as a folder. tests/cache has what goes into it.

use std::fs;
use std::path::PathBuf;

use crate::{Project, SHADER};

impl Project {
    fn cache_entries(&self) -> Vec<PathBuf> {
        let subfolders = fs::read_dir(self.path("cache")).unwrap().flat_map(|it| fs::read_dir(it.unwrap().path()));
        subfolders.flatten().map(|file| file.unwrap().path()).collect()
    }

    /// Compiles through the cache, compares with a compile without, and tells whether all came from the cache.
    #[track_caller]
    fn hits(&self, line: &str) -> bool {
        let stderr = self.succeed(&format!("{line} --cache cache --time-report -Fo cached.out")).stderr;
        assert!(self.read("cached.out") == self.binary(line), "{line}");
        !stderr.contains("parse and check")
    }
}

fn permutations(count: usize) -> String {
    let values = Vec::from_iter((0..count).map(|value| value.to_string())).join(",");
    format!("-T cs_6_0 a.hlsl -D VALUE={{{values}}}")
}

#[test]
fn it_serves_lone_compiles_and_batches_alike() {
    let (project, line) = (Project::new().with("list", permutations(2) + " -Fo {VALUE}"), "-T cs_6_0 a.hlsl -DVALUE=1");
    project.succeed("--batch list --cache cache");
    assert!(project.hits(line));
    let project = project.with("a.hlsl", SHADER.replace("Out[0]", "Out[1]"));
    assert_eq!([(); 2].map(|()| project.hits(line)), [false, true]);
    project.fail(&format!("{line} --cache cache -Fo a.hlsl"), "it is one of the source files");
    project.fail(&format!("{line} --cache a.hlsl"), "cannot make the cache `a.hlsl`");
    project.with("list", "a.hlsl --cache other").fail("--batch list -T cs_6_0", "go beside `--batch`");
}

#[test]
fn it_recovers_from_damage_and_deletion() {
    let (project, line) = (Project::new(), "-T cs_6_0 a.hlsl");
    project.hits(line);
    for entry in project.cache_entries() {
        let bytes = fs::read(&entry).unwrap();
        fs::write(entry, &bytes[..bytes.len() / 2]).unwrap();
    }
    assert_eq!([(); 2].map(|()| project.hits(line)), [false, true]);
    fs::remove_dir_all(project.path("cache")).unwrap();
    assert_eq!([(); 2].map(|()| project.hits(line)), [false, true]);
}

#[test]
fn processes_may_share_it_and_it_keeps_to_its_size() {
    let project = Project::new().with("list", permutations(200) + " -Fo {FOLDER}/{VALUE}").with("cache/0/mine.txt", "");
    project.succeed("--batch list -DFOLDER={alone}");
    let build = |folder| project.succeed(&format!("--batch list -DFOLDER={{{folder}}} --cache cache --cache-size 1"));
    std::thread::scope(|scope| _ = ["a", "b"].map(|folder| scope.spawn(move || build(folder))));
    for (value, folder) in (0..200).flat_map(|value| [(value, "a"), (value, "b")]) {
        assert!(project.read(&format!("{folder}/{value}")) == project.read(&format!("alone/{value}")));
    }
    let sizes =
        project.cache_entries().into_iter().map(|entry| fs::metadata(entry).unwrap().len().next_multiple_of(4096));
    assert!((1 << 19..=1 << 20).contains(&sizes.sum::<u64>()));
    assert!(project.path("cache/0/mine.txt").exists());
}

#[cfg(unix)]
#[test]
fn a_link_is_not_a_copy_to_pragma_once() {
    let project = Project::new().with("one.h", "#pragma once\n+ 1").with(
        "b.hlsl",
        format!("static int v = 0\n#include \"one.h\"\n#include \"two.h\"\n;{}", "\n".to_owned() + SHADER),
    );
    project.shell("ln -s one.h two.h");
    project.hits("-T cs_6_0 b.hlsl -DVALUE=v");
    project.shell("rm two.h; cp one.h two.h");
    assert!(!project.hits("-T cs_6_0 b.hlsl -DVALUE=v"));
}
