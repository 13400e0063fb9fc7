//! The attributes of statements.

use hilsa_core::Code;
use hilsa_syntax::ast::{self, List};
use smallvec::SmallVec;

use crate::check::{Checked, Checker, fail};
use crate::{BranchHint, LoopHint, warnings};

const BRANCH_HINTS: [(&str, BranchHint); 4] = [
    ("branch", BranchHint::Branch),
    ("flatten", BranchHint::Flatten),
    ("forcecase", BranchHint::ForceCase),
    ("call", BranchHint::Call),
];

/// The first that applies wins.
const LOOP_HINTS: [(&str, LoopHint); 4] = [
    ("unroll", LoopHint::Unroll(None)),
    ("loop", LoopHint::Loop),
    ("fastopt", LoopHint::FastOpt),
    ("allow_uav_condition", LoopHint::AllowUavCondition),
];

const OPPOSITES: [(&str, &str); 3] = [("branch", "flatten"), ("unroll", "loop"), ("unroll", "fastopt")];

impl Checker<'_> {
    pub fn hint_names() -> impl Iterator<Item = &'static str> {
        BRANCH_HINTS.map(|row| row.0).into_iter().chain(LOOP_HINTS.map(|row| row.0))
    }

    /// The attribute that comes first in `table`, with a warning for each that is not in it.
    fn hint<T: Copy>(&mut self, written: List<ast::Attribute>, table: &[(&str, T)]) -> Option<(T, ast::Attribute)> {
        let mut rows = SmallVec::<[(usize, ast::Attribute); 2]>::new();
        for id in written {
            let attribute = self.ast[id];
            let name = self.text(attribute.name);
            match table.iter().position(|row| row.0.eq_ignore_ascii_case(name)) {
                Some(row) => rows.push((row, attribute)),
                None => self.warn(
                    warnings::IGNORED_ATTRIBUTE,
                    attribute.span,
                    format!("`{name}` is ignored on this statement"),
                ),
            }
        }
        let &(first, attribute) = rows.iter().min_by_key(|entry| entry.0)?;
        let (name, hint) = table[first];
        if let Some(other) = rows.iter().map(|entry| table[entry.0].0).find(|&other| OPPOSITES.contains(&(name, other)))
        {
            self.error(
                Code::InvalidAttribute,
                attribute.span,
                format!("a statement cannot have both `{name}` and `{other}`"),
            );
        }
        Some((hint, attribute))
    }

    pub(super) fn ignore_hints(&mut self, written: List<ast::Attribute>) {
        self.hint::<()>(written, &[]);
    }

    pub(super) fn branch_hint(&mut self, written: List<ast::Attribute>) -> Option<BranchHint> {
        self.hint(written, &BRANCH_HINTS).map(|(hint, _)| hint)
    }

    pub(super) fn loop_hint(&mut self, written: List<ast::Attribute>) -> Option<LoopHint> {
        let (hint, attribute) = self.hint(written, &LOOP_HINTS)?;
        let limit = if hint == LoopHint::Unroll(None) { self.unroll_limit(attribute) } else { return Some(hint) };
        self.recover(limit).map(LoopHint::Unroll)
    }

    fn unroll_limit(&mut self, attribute: ast::Attribute) -> Checked<Option<u32>> {
        let Some(argument) = attribute.args.first() else { return Ok(None) };
        let count = self.expr(argument)?;
        if self.program.types.integral_scalar(self.program[count].ty).is_none() {
            self.warn(warnings::IGNORED_ATTRIBUTE, attribute.span, "a count of `unroll` that is no integer is ignored");
            return Ok(None);
        }
        match u32::try_from(self.integral_value(count, "the argument of `unroll`")?.to_i64()) {
            Ok(limit) if attribute.args.len() == 1 => Ok(Some(limit).filter(|&limit| limit > 0)),
            _ => fail!(
                self,
                Code::InvalidAttribute,
                attribute.span,
                "`unroll` takes one count, which cannot be negative"
            ),
        }
    }
}
