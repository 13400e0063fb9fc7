//! A compile that skips what a cache has seen done.

use std::sync::Arc;

use hilsa_core::Reported;
use hilsa_syntax::reuse::{Fingerprint, Reuse, Roots, Start, Transcript};
use hilsa_syntax::{Digest, FileSystem, Preprocessor, Symbols};

use super::{Compile, checking_options, preprocessor_options, refusal, root_options};
use crate::cache::{Checking, PlacedWarning, Session};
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
    fn share(&mut self, preprocessor: &mut Preprocessor, session: &mut Session) -> Option<Result<Artifacts, Reported>> {
        let (options, dialect, choosing) = (self.options, self.dialect, root_options(self.options));
        let needs_all = choosing.strict_availability
            || dialect.stage.is_none() && (choosing.export_by_default || !choosing.exports.is_empty());
        let roots = match dialect.stage {
            _ if needs_all => Roots::All,
            Some(_) => Roots::Entry(&options.entry),
            None => Roots::Library,
        };
        let (checking, earlier) = (checking_options(options), std::mem::take(&mut session.checking));
        let (known, settings) = session.known_bodies(options);
        let reuse =
            Reuse { preambles: session.preambles(), known, settings: settings.then(checking.digest(dialect)), roots };
        let mut symbols = Symbols::default();
        let transcript = self.phase("preprocess", |sink| Ok(Transcript::new(reuse, preprocessor, &mut symbols, sink)));
        let (mut transcript, start) = transcript.ok()??;
        let root_signature = Digest::of(format!("{:?}", preprocessor.root_signature().map(|(text, _)| text)));
        let key_of = |session: &Session, source: Digest| session.result_key(options, source.then(root_signature));

        if let Some(digest) = earlier.silent_source
            && let Some(inert_bodies) = transcript.update(&earlier.inert_bodies)
            && let source = transcript.fingerprint(&inert_bodies)
            && source.digest == digest
            && let Some(artifacts) = self.load(key_of(session, digest), &source, session)
        {
            session.checking = Checking { inert_bodies, ..earlier };
            return artifacts.ok().map(Ok);
        }

        let start = start.as_ref();
        let phase = if start.and_then(Start::checkpoint).is_some() { "resume and check" } else { "parse and check" };
        let checked = self.phase(phase, |sink| {
            let checked =
                hilsa_sema::check_reusing(preprocessor, &mut transcript, start, symbols, dialect, &checking, sink);
            let Some((mut program, bodies)) = checked else { return Ok(None) };
            hilsa_sema::select_roots(&mut program, dialect, &choosing, sink)?;
            Ok(bodies.settle(&transcript, &program, needs_all).map(|inert| (program, inert)))
        });
        let (program, inert_bodies) = checked.ok()??;
        // Debug information has the text itself, and the arguments.
        if options.debug_info || options.spirv.debug.tool.is_some() {
            session.checking = Checking { inert_bodies, silent_source: None };
            return Some(self.compile_program(program, preprocessor));
        }
        let source = transcript.fingerprint(&inert_bodies);
        let (key, is_silent) = (key_of(session, source.digest), self.diagnostics.count() == 0);
        session.checking = Checking { inert_bodies, silent_source: is_silent.then_some(source.digest) };
        if let Some(artifacts) = self.load(key, &source, session) {
            return artifacts.ok().map(Ok);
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

    /// Gives a stored result, and reports its warnings. It fails if a pragma now makes an error of one, with which a
    /// lone compile would have ended sooner.
    fn load(
        &mut self,
        key: Digest,
        source: &Fingerprint,
        session: &mut Session,
    ) -> Option<Result<Artifacts, Reported>> {
        let (artifacts, warnings) = session.load_result(key, |result| {
            let (artifacts, warnings) = result.into_parts();
            Some((artifacts, PlacedWarning::restore_all(&warnings, source)?))
        })?;
        warnings.into_iter().for_each(|warning| self.diagnostics.report(warning));
        Some(self.diagnostics.check().map(|()| artifacts))
    }
}
