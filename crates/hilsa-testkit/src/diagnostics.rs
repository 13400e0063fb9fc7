//! The tests whose lines are marked `// error: text` or `// warning: text`.

use crate::binaries::DEFAULT_PROFILE;
use crate::expectations::matches_line;
use crate::{Case, Result};

const SEVERITIES: [&str; 2] = ["error", "warning"];

#[derive(Debug)]
struct Message<'a> {
    /// `None` for a message about no line of the test, which is marked by a comment on a line of its own.
    line: Option<usize>,
    severity: &'a str,
    text: &'a str,
}

impl Message<'_> {
    fn answers(&self, mark: &Self) -> bool {
        (self.line, self.severity) == (mark.line, mark.severity) && matches_line(mark.text, self.text)
    }
}

impl Case<'_> {
    pub(crate) fn diagnose(&self, source: &str) -> Result {
        let marks = marks(source);
        let expected_status = i32::from(marks.iter().any(|mark| mark.severity == "error"));
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        for configuration in self.directives.configurations()? {
            let arguments = configuration.or_else("-T", DEFAULT_PROFILE).arguments;
            let output = self.command(&arguments).arg("-Fo").arg(self.scratch.join("shader.bin")).output()?;
            let printed = String::from_utf8_lossy(&output.stderr);
            let messages: Vec<_> = printed.lines().filter_map(|line| message(line, &name)).collect();

            let missing = marks.iter().filter(|mark| !messages.iter().any(|message| message.answers(mark)));
            let unmarked = messages.iter().filter(|message| !marks.iter().any(|mark| message.answers(mark)));
            let mut mistakes: Vec<_> = missing.map(|mark| format!("missing: {mark:?}")).collect();
            mistakes.extend(unmarked.map(|message| format!("not marked: {message:?}")));
            if output.status.code() != Some(expected_status) {
                mistakes.push(format!("expected status {expected_status}, found {}", output.status));
            }
            if !mistakes.is_empty() {
                return Err(format!("with {}:\n{printed}\n{}", arguments.join(" "), mistakes.join("\n")).into());
            }
        }
        Ok(())
    }
}

fn marks(source: &str) -> Vec<Message<'_>> {
    let mut marks = Vec::new();
    for (index, line) in source.lines().enumerate() {
        let mut pieces = line.split("// ");
        let line = pieces.next().filter(|code| !code.trim().is_empty()).map(|_| index + 1);
        let pairs = pieces.filter_map(|comment| comment.split_once(':')).filter(|pair| SEVERITIES.contains(&pair.0));
        marks.extend(pairs.map(|(severity, text)| Message { line, severity, text: text.trim() }));
    }
    marks
}

/// Reads `place: severity: text`. The lines of a source excerpt never match, as they have a gutter or an indent.
fn message<'a>(printed: &'a str, file: &str) -> Option<Message<'a>> {
    let (place, rest) = printed.split_once(": ").filter(|(place, _)| !place.contains(' '))?;
    let (place, (severity, text)) =
        if SEVERITIES.contains(&place) { ("", (place, rest)) } else { (place, rest.split_once(": ")?) };
    let line = place.strip_prefix(file).and_then(|position| position.split(':').nth(1)?.parse().ok());
    SEVERITIES.contains(&severity).then_some(Message { line, severity, text })
}
