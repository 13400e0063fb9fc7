//! `--watch`.

use std::fs;
use std::io::{BufRead, BufReader, ErrorKind};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::{HILSA, Project, SHADER};

/// Only so that a fault ends the test.
const PATIENCE: Duration = Duration::from_secs(120);

struct Watch(Child, Receiver<String>);

impl Watch {
    fn start(project: &Project, options: &str) -> Self {
        let mut command = Command::new(HILSA);
        command.args(["--batch", "list", "--watch", "-Tcs_6_0", options]).current_dir(project.path(""));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap())));
        Self(child, lines)
    }

    fn line(&self) -> String {
        self.1.recv_timeout(PATIENCE).unwrap()
    }

    #[track_caller]
    fn expect(&self, changed: &[&str], compiles: usize, failing: usize) {
        let build: Value = serde_json::from_str(&self.line()).unwrap();
        assert_eq!(build, json!({ "changed": changed, "compiles": compiles, "failing": failing }));
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Project {
    /// In one step, so that the watch never sees half of it.
    fn save(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path("saving"), text).unwrap();
        // Wine refuses to replace a file while the watch is reading it, so this tries again as an editor does.
        let start = Instant::now();
        while let Err(error) = fs::rename(self.path("saving"), self.path(name)) {
            assert!(error.kind() == ErrorKind::PermissionDenied && start.elapsed() < PATIENCE, "{error}");
            std::thread::yield_now();
        }
    }
}

#[test]
fn it_builds_what_a_saved_file_affects_and_names_what_changed() {
    let project = Project::new()
        .with("b.hlsl", format!("#include \"value.h\"\n{SHADER}"))
        .with("old/value.h", "#define VALUE 2")
        .with("list", "a.hlsl -Fo out/a\nb.hlsl -I new/deep -I old -Fo out/b");
    let watch = Watch::start(&project, "-fdiagnostics-format=json");
    watch.expect(&["out/a", "out/b"], 2, 0);
    project.save("old/value.h", "#define VALUE 2 // The same.");
    watch.expect(&[], 1, 0);
    project.save("old/value.h", "#define VALUE broken");
    watch.expect(&[], 1, 1);
    project.save("a.hlsl", &SHADER.replace("VALUE 1", "VALUE 3"));
    watch.expect(&["out/a"], 1, 1);
    project.save("new/deep/value.h", "#define VALUE 4");
    watch.expect(&["out/b"], 1, 0);
    assert!(project.read("out/b") == project.binary("-T cs_6_0 a.hlsl -DVALUE=4"));
    project.save("list", "a.hlsl -Fo out/a\na.hlsl -Fo out/c");
    watch.expect(&["out/c"], 2, 0);
}

#[test]
fn it_names_outputs_as_text() {
    let project = Project::new().with("list", "a.hlsl -Fo a.cso");
    let watch = Watch::start(&project, "-j1");
    assert_eq!(watch.line(), "a.cso");
    fs::write(project.path("a.hlsl"), SHADER.replace("VALUE 1", "VALUE 2")).unwrap();
    assert_eq!(watch.line(), "a.cso");
    project.fail("-T cs_6_0 a.hlsl --watch", "`--watch` needs `--batch`");
}

#[cfg(unix)]
#[test]
fn it_follows_links() {
    let project = Project::new().with("far/b.hlsl", SHADER).with("list", "b.hlsl -Fo b.cso");
    project.shell("ln -s far/b.hlsl b.hlsl");
    let watch = Watch::start(&project, "-j1");
    for value in 2..5 {
        assert_eq!(watch.line(), "b.cso");
        fs::write(project.path("far/b.hlsl"), SHADER.replace("VALUE 1", &format!("VALUE {value}"))).unwrap();
    }
    assert_eq!(watch.line(), "b.cso");
}
