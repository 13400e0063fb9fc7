//! The tests that compare all that the compiler prints with a stored copy.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use crate::{Case, Result};

impl Case<'_> {
    pub(crate) fn snapshot(&self) -> Result {
        let mut printed = String::new();
        for line in self.directives.argument_lines() {
            let output = self.command(&line.split_whitespace().collect::<Vec<_>>()).output()?;
            let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
            write!(printed, "$ hilsa {line}\n{stderr}{stdout}")?;
            match output.status.code() {
                Some(0) => {}
                Some(1) => printed += "(failed)\n",
                _ => return Err(format!("{printed}{}", output.status).into()),
            }
        }
        expect_file(&self.path.with_extension("txt"), &printed)
    }
}

/// Fails unless the file holds `actual`. With `UPDATE_EXPECT=1` it writes the file instead.
pub fn expect_file(path: &Path, actual: &str) -> Result {
    if env::var_os("UPDATE_EXPECT").is_some() {
        return Ok(fs::write(path, actual)?);
    }
    let advice = "run with UPDATE_EXPECT=1 to store the new text";
    let stored = fs::read_to_string(path).map_err(|error| format!("{}: {error}; {advice}", path.display()))?;
    if stored == actual {
        return Ok(());
    }
    let same = stored.lines().zip(actual.lines()).take_while(|(old, new)| old == new).count();
    let [old, new] = [&stored, actual].map(|text| text.lines().skip(same).take(10).collect::<Vec<_>>().join("\n"));
    Err(format!("{}:{}: {advice}\n--- stored\n{old}\n--- new\n{new}", path.display(), same + 1).into())
}
