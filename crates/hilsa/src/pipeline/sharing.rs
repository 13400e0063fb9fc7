//! A compile that skips what a cache has seen done.

use std::sync::Arc;

use hilsa_syntax::reuse::{Reuse, Roots};
use hilsa_syntax::{FileSystem, Preprocessor};

use super::{Compile, checking_options, preprocessor_options, refusal, root_options};
use crate::cache::{PlacedWarning, Session};
use crate::{Artifacts, Goal, Options, Output, Profile};

/// `None` if the compile has errors, or cannot share. It must then be run alone.
pub fn run_sharing(options: &Options, files: &dyn FileSystem, session: &mut Session) -> Option<Output> {
    let is_checked = options.goal != Goal::Preprocessed && !matches!(options.profile, Profile::RootSignature { .. });
    if !is_checked || refusal(options).is_some() {
        return None;
    }
    let (mut compile, preprocessing) = (Compile::new(options), preprocessor_options(options));
    let input = files.read(&options.input).ok()?;
    let mut preprocessor = Preprocessor::new(&options.input, input, files, &preprocessing, compile.dialect);
    let result = compile.share(&mut preprocessor, session)?;
    Some(compile.into_output(result, &Arc::new(preprocessor.into_sources())))
}

impl Compile<'_> {
    fn share(
        &mut self,
        preprocessor: &mut Preprocessor,
        session: &mut Session,
    ) -> Option<Result<Artifacts, hilsa_core::Reported>> {
        let (options, dialect, choosing) = (self.options, self.dialect, root_options(self.options));
        let needs_all = choosing.strict_availability
            || dialect.stage.is_none() && (choosing.export_by_default || !choosing.exports.is_empty());
        let roots = match dialect.stage {
            _ if needs_all => Roots::All,
            Some(_) => Roots::Entry(&options.entry),
            None => Roots::Library,
        };
        let (known, settings) = session.known_bodies(options);
        let checked = self.phase("parse and check", |sink| {
            let reuse = Reuse { known, settings, roots };
            let checked = hilsa_sema::check_reusing(preprocessor, dialect, &checking_options(options), reuse, sink);
            let Some((mut program, bodies)) = checked else { return Ok(None) };
            hilsa_sema::select_roots(&mut program, dialect, &choosing, sink)?;
            session.note_inert_bodies(bodies.inert_keys());
            Ok(bodies.fingerprint(&program, needs_all).map(|source| (program, source)))
        });
        let (program, source) = checked.ok()??;
        // Debug information has the text itself, and the arguments.
        if options.debug_info || options.spirv.debug.tool.is_some() {
            return Some(self.compile_program(program, preprocessor));
        }

        let root_signature = format!("{:?}", preprocessor.root_signature().map(|(text, _)| text));
        let key = session.result_key(options, source.digest.with(root_signature));
        let stored = session.load_result(key, |result| {
            let (artifacts, warnings) = result.into_parts();
            Some((artifacts, PlacedWarning::restore_all(&warnings, &source)?))
        });
        if let Some((artifacts, warnings)) = stored {
            warnings.into_iter().for_each(|warning| self.diagnostics.report(warning));
            // A pragma has made an error of one, and a lone compile would have ended with that phase.
            return self.diagnostics.check().is_ok().then_some(Ok(artifacts));
        }

        let (shown, counted) = (self.diagnostics.shown().len(), self.diagnostics.count());
        let mut result = self.compile_program(program, preprocessor);
        let warnings = &self.diagnostics.shown()[shown..];
        if let Ok(artifacts) = &mut result
            && !preprocessor.sources().has_told_back_end()
            && self.diagnostics.count() - counted == warnings.len()
            && let Some(warnings) = PlacedWarning::place_all(warnings, &source)
        {
            session.store_result(key, artifacts, warnings);
        }
        Some(result)
    }
}
