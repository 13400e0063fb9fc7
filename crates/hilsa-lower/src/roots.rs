//! The functions that are run from outside: entry points and exports.

use hilsa_core::{EntryId, Span};
use hilsa_describe::mangle;
use hilsa_interface::StageSettings;
use hilsa_ir::{self as ir, Entry, Export, Pool};
use hilsa_sema::FunctionId;

use crate::context::{Context, Lowerer};
use crate::entry::Phase;

impl Context<'_> {
    pub fn entry(&mut self, pool: &mut Pool, id: EntryId) -> Entry {
        let source = self.program.entries[id.0 as usize];
        let wiring = self.description.entries[id.0 as usize].clone();
        let control_point = match &self.description.interface[id].settings {
            StageSettings::Hull(hull) => Some(hull.control_point_id),
            _ => None,
        };
        let main =
            Phase { function: source.function, wiring: &wiring.main, control_point, clip_planes: &wiring.clip_planes };
        let function = self.phase(pool, &main);
        let patch_constants = source.patch_constants.zip(wiring.patch_constants.as_ref()).map(|(function, wiring)| {
            self.phase(pool, &Phase { function, wiring, control_point: None, clip_planes: &[] })
        });
        Entry { id, function, patch_constants }
    }

    fn phase(&mut self, pool: &mut Pool, phase: &Phase) -> ir::FunctionId {
        let (source, kept) = (&self.program[phase.function], self.statics_with_effects(pool));
        let id = self.declare(ir::Function::new(source.name.to_string(), source.span, Vec::new(), ir::TypeId::VOID));
        self.define_root(pool, id, phase.function, |lowerer| {
            lowerer.references.statics.extend(&*kept);
            lowerer.run_phase(phase);
        });
        id
    }

    pub fn export(&mut self, pool: &mut Pool, source: FunctionId) -> Export {
        let (instance, operands) = self.linked_instance(pool, source);
        let function = self.declare_instance(pool, source, operands);
        self.define_root(pool, function, source, |lowerer| lowerer.function_body(&instance));
        let symbol = if self.dialect.target.info().links_libraries {
            mangle(self.program, source)
        } else {
            self.program[source].name.to_string()
        };
        Export { function, symbol: symbol.into() }
    }

    /// Lowers a function and all that it calls. It starts by initialising the statics, which are known only then.
    fn define_root(
        &mut self,
        pool: &mut Pool,
        root: ir::FunctionId,
        source: FunctionId,
        body: impl FnOnce(&mut Lowerer),
    ) {
        let start_up = self.declare(ir::Function::new("statics", Span::NONE, Vec::new(), ir::TypeId::VOID));
        self.define(pool, root, |lowerer| {
            lowerer.enter_function(source);
            lowerer.call_ir(start_up, &[]);
            body(lowerer);
        });
        self.define_pending(pool);
        self.define(pool, start_up, |lowerer| lowerer.initialize_statics(root));
    }

    pub fn define_pending(&mut self, pool: &mut Pool) {
        while let Some((instance, id)) = self.pending.pop() {
            self.define(pool, id, |lowerer| lowerer.function_body(&instance));
        }
    }
}
