//! Asks the checker which rows the generated calls resolve to, since an earlier overload may take a later one's calls.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::{fs, ptr};

use hilsa_core::{Diagnostics, Dialect, LanguageVersion, Majorness};
use hilsa_sema::ExprKind;
use hilsa_sema::builtins::tables::{Owners, Row, TABLES};
use hilsa_syntax::{Preprocessor, SourceFile};
use hilsa_testkit::Result;

use crate::exceptions::HAND_WRITTEN;
use crate::objects::objects;
use crate::shader::Shader;

pub fn every_row_is_called(shaders: &[Shader]) -> Result {
    let called: HashSet<_> = shaders.iter().flat_map(rows_called_by).map(ptr::from_ref).collect();
    let mut faults = String::new();
    for row in TABLES.iter().flat_map(|table| table.rows) {
        match HAND_WRITTEN.iter().find(|entry| entry.0 == row.name) {
            Some((name, test)) => {
                let source = fs::read_to_string(Path::new("tests").join(test)).map_err(|it| format!("{test}: {it}"))?;
                if !["(", "<"].iter().any(|opening| source.contains(&format!("{name}{opening}"))) {
                    faults += &format!("{test} does not call `{name}`\n");
                }
            }
            None if called.contains(&ptr::from_ref(row)) => {}
            None => faults += &format!("no generated call resolves to `{}` ({})\n", row.name, row.doc),
        }
    }
    let spelt = objects().iter().fold(Owners::SLICES, |owners, object| owners | object.owner);
    if !spelt.is_all() {
        faults += &format!("no object is generated for {:?}\n", spelt.complement());
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}

fn rows_called_by(shader: &Shader) -> Vec<&'static Row> {
    let setting = &shader.setting;
    let dialect = Dialect {
        target: setting.target,
        stage: setting.stage.profile_prefix().map(|_| setting.stage),
        model: setting.model,
        version: LanguageVersion::V2021,
        native_16bit: setting.native_16bit,
        majorness: Majorness::Column,
    };
    let (path, files, syntax) = (Path::new("generated.hlsl"), hilsa::Memory::default(), Default::default());
    let file = Arc::new(SourceFile::new(path.into(), shader.source().into_bytes()));
    let mut preprocessor = Preprocessor::new(path, file, &files, &syntax, dialect);
    let options = hilsa_sema::Options::default();
    let Ok(program) = hilsa_sema::check(&mut preprocessor, dialect, &options, &mut Diagnostics::default()) else {
        // Calls that the checker refuses count for no row. The shader's own test says whether it should.
        return Vec::new();
    };
    let row = |kind| if let &ExprKind::Builtin(call, _) = kind { Some(call.row()) } else { None };
    program.exprs.values().iter().filter_map(|expr| row(&expr.kind)).collect()
}
