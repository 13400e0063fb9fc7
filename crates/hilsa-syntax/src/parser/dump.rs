//! Prints a tree for tests: like its source, but with every grouping that the parser chose made visible.

use hilsa_core::Id;

use crate::ast::*;

pub trait Dump {
    fn dump(&self, ast: &Ast) -> String;
}

/// `format!` whose arguments are nodes.
macro_rules! text {
    ($ast:expr, $format:literal $(, $node:expr)*) => { format!($format $(, $node.dump($ast))*) };
}

impl<T: Node + Dump> Dump for Id<T> {
    fn dump(&self, ast: &Ast) -> String {
        ast[*self].dump(ast)
    }
}

impl<T: Node + Dump> Dump for List<T> {
    fn dump(&self, ast: &Ast) -> String {
        self.iter().map(|id| id.dump(ast)).collect::<Vec<_>>().join(", ")
    }
}

impl<T: Dump> Dump for Option<T> {
    fn dump(&self, ast: &Ast) -> String {
        self.as_ref().map(|node| node.dump(ast)).unwrap_or_default()
    }
}

impl Dump for crate::Symbol {
    fn dump(&self, ast: &Ast) -> String {
        ast[*self].to_owned()
    }
}

/// `text` between `before` and `after`, unless it is empty.
fn around(before: &str, text: String, after: &str) -> String {
    if text.is_empty() { text } else { [before, &text, after].concat() }
}

impl Dump for Name {
    fn dump(&self, ast: &Ast) -> String {
        let args = self.args.map(|args| text!(ast, "<{}>", args)).unwrap_or_default();
        text!(ast, "{}{}", self.qualifier, self.symbol) + &args
    }
}

impl Dump for Qualifier {
    fn dump(&self, ast: &Ast) -> String {
        match self {
            Self::Global => "::".into(),
            Self::Name(name, _) => text!(ast, "{}::", name),
            Self::Decltype(expr) => text!(ast, "decltype({})::", expr),
        }
    }
}

impl Dump for TemplateArg {
    fn dump(&self, ast: &Ast) -> String {
        match self {
            Self::Type(ty) => text!(ast, "type {}", ty),
            Self::Value(value) => value.dump(ast),
        }
    }
}

impl Dump for Type {
    fn dump(&self, ast: &Ast) -> String {
        let kind = match self.kind {
            TypeKind::Named(name) => name.dump(ast),
            TypeKind::Array { element, length } => text!(ast, "[{}]{}", length, element),
            TypeKind::Record(record) => text!(ast, "struct {}", ast[record].name),
            TypeKind::Enum(id) => text!(ast, "enum {}", ast[id].name),
            TypeKind::Decltype(expr) => text!(ast, "decltype({})", expr),
            other => format!("{other:?}"),
        };
        let packing = self.pack_matrix.map(|majorness| format!("@{majorness:?}")).unwrap_or_default();
        around("", self.modifiers.spelling(), " ") + &kind + &packing + &around(" [[", self.attributes.dump(ast), "]]")
    }
}

impl Dump for Expr {
    fn dump(&self, ast: &Ast) -> String {
        match self.kind {
            ExprKind::Int { value, .. } => value.to_string(),
            ExprKind::Float { value, .. } => format!("{value:?}"),
            ExprKind::String(symbol) => format!("{:?}", &ast[symbol]),
            ExprKind::Name(name) => name.dump(ast),
            ExprKind::Paren(inner) => inner.dump(ast),
            ExprKind::Unary(op, operand) => format!("{op:?}({})", operand.dump(ast)),
            ExprKind::Chain { first, rest } => {
                let step = |step: &Operation| format!(" {} {}", step.op.spelling(), step.operand.dump(ast));
                format!("({}{})", first.dump(ast), ast.slice(rest).iter().map(step).collect::<String>())
            }
            ExprKind::Assign { op, target, value } => {
                format!("({} {}= {})", target.dump(ast), op.map_or("", BinaryOp::spelling), value.dump(ast))
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                text!(ast, "({} ? {} : {})", condition, then, otherwise)
            }
            ExprKind::Call { callee, args } => text!(ast, "{}({})", callee, args),
            ExprKind::Construct { ty, args } => text!(ast, "new {}({})", ty, args),
            ExprKind::Index { base, index } => text!(ast, "{}[{}]", base, index),
            ExprKind::Member { base, name } => text!(ast, "{}.{}", base, name),
            ExprKind::Cast { ty, value } => text!(ast, "cast<{}>({})", ty, value),
            ExprKind::InitList(items) => text!(ast, "{{{}}}", items),
            ExprKind::SizeOfType(ty) => text!(ast, "sizeof(type {})", ty),
            ExprKind::SizeOfValue(value) => text!(ast, "sizeof({})", value),
            ExprKind::Trait(which, types) => format!("{which:?}({})", types.dump(ast)),
            ExprKind::Type(ty) => text!(ast, "type {}", ty),
            ExprKind::Incomplete(parts) => text!(ast, "incomplete({})", parts),
            other => format!("{other:?}"),
        }
    }
}

impl Dump for Condition {
    fn dump(&self, ast: &Ast) -> String {
        match self {
            Self::Expr(expr) => expr.dump(ast),
            Self::Variable(variable) => variable.dump(ast),
        }
    }
}

impl Dump for Branch {
    fn dump(&self, ast: &Ast) -> String {
        around("[", self.attributes.dump(ast), "] ") + &text!(ast, "{} => {}", self.condition, self.body)
    }
}

impl Dump for Stmt {
    fn dump(&self, ast: &Ast) -> String {
        let kind = match self.kind {
            StmtKind::Expr(expr) => expr.dump(ast),
            StmtKind::Decls(decls) => decls.dump(ast),
            StmtKind::Block(stmts) => text!(ast, "{{{}}}", stmts),
            StmtKind::If { branches, otherwise } => text!(ast, "if({}; {})", branches, otherwise),
            StmtKind::While { condition, body } => text!(ast, "while({}; {})", condition, body),
            StmtKind::DoWhile { body, condition } => text!(ast, "do({}; {})", body, condition),
            StmtKind::For { init, condition, step, body } => {
                text!(ast, "for({}; {}; {}; {})", init, condition, step, body)
            }
            StmtKind::Switch { selector, body } => text!(ast, "switch({}; {})", selector, body),
            StmtKind::Case(value) => text!(ast, "case {}", value),
            StmtKind::Return(value) => text!(ast, "return({})", value),
            other => format!("{other:?}"),
        };
        around("[", self.attributes.dump(ast), "] ") + &kind
    }
}

impl Dump for Attribute {
    fn dump(&self, ast: &Ast) -> String {
        around("", self.namespace.dump(ast), "::") + &ast[self.name] + &around("(", self.args.dump(ast), ")")
    }
}

impl Dump for Annotation {
    fn dump(&self, ast: &Ast) -> String {
        match self.kind {
            AnnotationKind::Semantic(name) => name.dump(ast),
            AnnotationKind::Register(Register { profile, slot, space, .. }) => {
                format!("register({}{slot:?} {space:?})", around("", profile.dump(ast), " "))
            }
            AnnotationKind::PayloadAccess { write, stages } => format!("access({write} {})", stages.len()),
            other => format!("{other:?}"),
        }
    }
}

impl Dump for Variable {
    fn dump(&self, ast: &Ast) -> String {
        [
            around("[", self.attributes.dump(ast), "] "),
            around("", (self.modifiers - Modifiers::TYPE).spelling(), " "),
            text!(ast, "{}: {}", self.name, self.ty),
            around(" bits ", self.bit_width.dump(ast), ""),
            around(" : ", self.annotations.dump(ast), ""),
            around(" = ", self.init.dump(ast), ""),
        ]
        .concat()
    }
}

impl Dump for TemplateParam {
    fn dump(&self, ast: &Ast) -> String {
        match self.kind {
            TemplateParamKind::Type { default } => {
                text!(ast, "type {}", self.name) + &around(" = ", default.dump(ast), "")
            }
            TemplateParamKind::Value { ty, default } => {
                text!(ast, "{}: {}", self.name, ty) + &around(" = ", default.dump(ast), "")
            }
            TemplateParamKind::Template { params, .. } => text!(ast, "template<{}> {}", params, self.name),
        }
    }
}

impl Dump for Enumerator {
    fn dump(&self, ast: &Ast) -> String {
        self.name.symbol.dump(ast) + &around(" = ", self.value.dump(ast), "")
    }
}

impl Dump for Decl {
    fn dump(&self, ast: &Ast) -> String {
        let kind = match self.kind {
            DeclKind::Variable(variable) => variable.dump(ast),
            DeclKind::Function(id) => {
                let Function { name, result, attributes, params, annotations, body, .. } = ast[id];
                around("[", attributes.dump(ast), "] ")
                    + &text!(ast, "fn {}({}) -> {}", name, params, result)
                    + &around(" : ", annotations.dump(ast), "")
                    + &around(" ", body.dump(ast), "")
            }
            DeclKind::Record(id) => {
                let Record { name, attributes, bases, members, .. } = ast[id];
                around("[", attributes.dump(ast), "] ") + &text!(ast, "struct {}({}) {{{}}}", name, bases, members)
            }
            DeclKind::Enum(id) => {
                text!(ast, "enum {}({}) {{{}}}", ast[id].name, ast[id].underlying, ast[id].enumerators)
            }
            DeclKind::Alias { name, ty, .. } => text!(ast, "type {} = {}", name, ty),
            DeclKind::Using(name) => text!(ast, "using {}", name),
            DeclKind::UsingNamespace(name) => text!(ast, "using {}::*", name),
            DeclKind::NamespaceAlias { name, target } => text!(ast, "namespace {} = {}", name, target),
            DeclKind::StaticAssert { condition, message } => text!(ast, "assert({}, {})", condition, message),
        };
        self.templates.iter().map(|head| text!(ast, "template<{}> ", ast[head].params)).chain([kind]).collect()
    }
}
