//! Whether control can run off the end of a function.

use bitflags::bitflags;

use crate::check::Checker;
use crate::{Case, ExprId, ExprKind, StmtId, StmtKind, StmtList};

bitflags! {
    /// The ways out of a statement, other than returning.
    #[derive(Clone, Copy)]
    struct Exits: u8 {
        const END = 1;
        const BREAK = 1 << 1;
        const CONTINUE = 1 << 2;
    }
}

impl Checker<'_> {
    pub(in crate::check) fn reaches_end(&self, body: StmtId) -> bool {
        self.exits(body).contains(Exits::END)
    }

    fn known_truth(&self, condition: ExprId) -> Option<bool> {
        self.folded(condition).map(|number| number.is_true())
    }

    fn exits(&self, id: StmtId) -> Exits {
        match self.program[id].kind {
            StmtKind::Block(list) => self.sequence_exits(list),
            StmtKind::If { .. } => self.if_exits(id),
            StmtKind::Loop { condition, tests_last, body, .. } => {
                let inner = self.exits(body);
                let is_tested = !tests_last || inner.intersects(Exits::END | Exits::CONTINUE);
                let can_fail = condition.is_some_and(|condition| self.known_truth(condition) != Some(true));
                if inner.contains(Exits::BREAK) || (is_tested && can_fail) { Exits::END } else { Exits::empty() }
            }
            StmtKind::Switch { selector, ref cases, .. } => self.switch_exits(selector, cases),
            StmtKind::Break => Exits::BREAK,
            StmtKind::Continue => Exits::CONTINUE,
            StmtKind::Return(_) => Exits::empty(),
            StmtKind::Expr(_) | StmtKind::Declare(..) | StmtKind::InitializeOnce(_) | StmtKind::Discard => Exits::END,
        }
    }

    fn sequence_exits(&self, list: StmtList) -> Exits {
        let mut exits = Exits::END;
        for &id in &self.program[list] {
            if exits.contains(Exits::END) {
                exits = (exits - Exits::END) | self.exits(id);
            }
        }
        exits
    }

    fn if_exits(&self, mut id: StmtId) -> Exits {
        let mut exits = Exits::empty();
        while let StmtKind::If { condition, then, otherwise, .. } = self.program[id].kind {
            let known = self.known_truth(condition);
            if known != Some(false) {
                exits |= self.exits(then);
            }
            match otherwise {
                _ if known == Some(true) => return exits,
                Some(next) => id = next,
                None => return exits | Exits::END,
            }
        }
        exits | self.exits(id)
    }

    fn switch_exits(&self, selector: ExprId, cases: &[Case]) -> Exits {
        // A switch on an enum or a constant is trusted to have a case for its value.
        let is_trusted = match self.program[selector].kind {
            ExprKind::Convert(_, value) => self.program[value].ty.numeric().is_none(),
            kind => matches!(kind, ExprKind::Constant(_)),
        };
        let mut ends = !is_trusted && !cases.iter().any(|case| case.is_default);
        let (mut exits, mut last) = (Exits::empty(), Exits::END);
        for case in cases {
            last = self.sequence_exits(case.body);
            ends |= last.contains(Exits::BREAK);
            exits |= last & Exits::CONTINUE;
        }
        exits.set(Exits::END, ends || last.contains(Exits::END));
        exits
    }
}
