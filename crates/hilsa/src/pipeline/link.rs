//! The phases of a link: libraries take the place of the front end, and the rest is a compile's.

use std::sync::Arc;

use hilsa_core::{Code, Reported, Target, WarningPolicy, stack};
use hilsa_dxil::{Library, LinkOptions, Linked};
use hilsa_syntax::SourceMap;

use super::{Compile, depth, refusal};
use crate::{Artifacts, Diagnostic, Failure, Goal, Options, Output, Profile};

pub fn link(options: &Options, libraries: &[&Library]) -> Output {
    let is_shader = matches!(options.goal, Goal::Binary | Goal::Interface)
        && !matches!(options.profile, Profile::RootSignature { .. });
    if options.target != Target::Dxil || !is_shader {
        let error = Diagnostic::without_location(Code::InvalidOptions, "`-link` makes only DXIL shaders and libraries");
        return Output::failed(Failure::Input, vec![error]);
    }
    // Whatever there is to warn of was said when the libraries were compiled.
    let mut warnings = WarningPolicy::default();
    warnings.silence_all = true;
    let options = &Options { warnings, ..options.clone() };
    refusal(options).unwrap_or_else(|| {
        let (mut compile, sources) = (Compile::new(options), Arc::default());
        let result = compile.link(libraries, &sources);
        compile.into_output(result, &sources)
    })
}

impl Compile<'_> {
    fn link(&mut self, libraries: &[&Library], sources: &SourceMap) -> Result<Artifacts, Reported> {
        let Options { entry, dxil, .. } = self.options;
        let (exports, export_shaders_only) = (&dxil.exports, dxil.export_shaders_only);
        let linking = LinkOptions { dialect: self.dialect, entry, exports, export_shaders_only };
        let Linked { module, interface, dialect, denormals, root_signatures } =
            self.phase("link", |sink| hilsa_dxil::link(libraries, linking, sink))?;
        (self.dialect, self.denormals) = (dialect, denormals.or(self.denormals));
        self.linked_root_signatures = root_signatures;
        stack::with_room(depth::stack_bytes(&module), || self.finish(module, interface, None, sources))
    }
}
