//! Spells a declaration out for people, with the comment that documents it.

use hilsa_sema::builtins::tables::Row;
use hilsa_sema::observer::{Referent, Role};
use hilsa_sema::{ExprId, ExprKind, FunctionId, LocalId, Passing, StmtKind, Storage, Type, TypeId};

use crate::Place;
use crate::names::{Kind, Meaning, Mention, Target};
use crate::unit::Unit;

/// How much of a macro's definition is shown.
const MAX_SHOWN_LINES: usize = 12;
/// An initializer that is longer is not shown.
const MAX_SHOWN_INITIALIZER_BYTES: usize = 120;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Description {
    /// HLSL.
    pub code: String,
    pub documentation: String,
}

impl Unit {
    /// One description, or one for each form of an intrinsic.
    pub fn describe(&self, meaning: Meaning) -> Vec<Description> {
        if let Target::Name(Referent::Intrinsic { object, chosen }) = meaning.target {
            let forms = Row::forms(&self.front.program.types, object, self.text(meaning.name)).into_iter();
            let forms = forms.filter(|(row, _)| chosen.is_none_or(|call| std::ptr::eq(call.row(), *row)));
            return forms.map(|(row, code)| Description { code, documentation: row.doc.into() }).collect();
        }
        let definition = self.definition(meaning);
        let written = || definition.as_ref().map_or_else(|| self.text(meaning.name).into(), as_written);
        // A function is often documented at its prototype.
        let prototypes = std::iter::once_with(|| match meaning.target {
            Target::Name(Referent::Function(_)) => self.declarations_of(meaning),
            _ => Vec::new(),
        });
        let mut comments = definition.clone().into_iter().chain(prototypes.flatten()).map(|place| comment(&place));
        let documentation = match self.kind(meaning) {
            Kind::Parameter => None,
            _ => comments.find(|comment| !comment.is_empty()),
        };
        vec![Description {
            code: self.code(meaning).unwrap_or_else(written),
            documentation: documentation.unwrap_or_default(),
        }]
    }

    fn declarations_of(&self, meaning: Meaning) -> Vec<Place> {
        let mentions = self.mentions_of(self.text(meaning.name)).into_iter();
        let declares = |it: &Mention| it.role == Role::Declaration && it.meaning.declared_at == meaning.declared_at;
        mentions.filter(declares).map(|mention| mention.place).collect()
    }

    /// The declaration with its types resolved, where the checked program has one and they are not made up.
    pub fn code(&self, meaning: Meaning) -> Option<String> {
        let (program, name) = (&self.front.program, self.text(meaning.name));
        let (Target::Name(referent), false) = (meaning.target, self.front.observations.has_trials) else { return None };
        Some(match referent {
            Referent::Local(local) => {
                let initializer = || {
                    program.stmts.values().iter().find_map(|stmt| match stmt.kind {
                        StmtKind::Declare(declared, value) if declared == local => value,
                        _ => None,
                    })
                };
                self.local(local) + &self.value(program[local].ty.is_const().then(initializer).flatten())
            }
            Referent::Global(id) => {
                let global = &program[id];
                let storage = match global.storage {
                    Storage::Static | Storage::LazyStatic => "static ",
                    Storage::GroupShared => "groupshared ",
                    _ => "",
                };
                let value = self.value(global.initializer.filter(|_| global.ty.is_const()));
                format!("{storage}{}{value}", self.declarator(global.ty, &global.name.to_string()))
            }
            Referent::Field(owner, index) => {
                let record = &program.types.structs[owner];
                let qualified = format!("{}::{name}", record.name);
                self.declarator(record.fields[index as usize].ty, qualified.trim_start_matches(':'))
            }
            Referent::Function(function) => self.signature(function),
            Referent::Type(ty) => match (self.kind(meaning), program.types.display(ty)) {
                (Kind::Struct, shown) => format!("struct {shown}"),
                (Kind::Enum, shown) => format!("enum {shown}"),
                (_, shown) => format!("using {name} = {shown}"),
            },
            Referent::Constant(number, ty) => format!("{} = {number}", self.declarator(ty, name)),
            Referent::Namespace => format!("namespace {name}"),
            _ => return None,
        })
    }

    fn signature(&self, id: FunctionId) -> String {
        let function = &self.front.program[id];
        let parameters: Vec<_> = function.parameters.iter().map(|parameter| self.local(parameter.local)).collect();
        format!("{} {}({})", self.front.program.types.display(function.result), function.name, parameters.join(", "))
    }

    fn local(&self, id: LocalId) -> String {
        let direction = match self.passing(id) {
            Some(Passing::Out) => "out ",
            Some(Passing::InOut) => "inout ",
            _ => "",
        };
        format!("{direction}{}", self.declarator(self.front.program[id].ty, &self.front.program[id].name))
    }

    /// `float name[2]`.
    fn declarator(&self, ty: TypeId, name: &str) -> String {
        let types = &self.front.program.types;
        let shown = types.display(ty).to_string();
        let dimensions = shown.rfind('>').unwrap_or(0);
        let bracket = shown[dimensions..].find('[').filter(|_| matches!(types.get(ty), Type::Array(..)));
        let (element, dimensions) = shown.split_at(bracket.map_or(shown.len(), |bracket| dimensions + bracket));
        format!("{element} {name}{dimensions}").trim_end().into()
    }

    /// ` = 4` for a number that is known, or else the initializer as it is written.
    fn value(&self, initializer: Option<ExprId>) -> String {
        let shown = initializer.and_then(|value| match self.front.program[value].kind {
            ExprKind::Constant(number) => Some(number.to_string()),
            _ => self.place(self.front.program[value].span).map(|place| place.text().to_owned()),
        });
        let shown = shown.filter(|text| (1..=MAX_SHOWN_INITIALIZER_BYTES).contains(&text.len()));
        shown.map(|text| format!(" = {text}")).unwrap_or_default()
    }
}

/// The source of a declaration without its body, or of a whole `#define`.
fn as_written(name: &Place) -> String {
    let before = name.split_line().0.trim_start();
    let lines = name.file.text()[name.range.start as usize..].lines().take(MAX_SHOWN_LINES);
    let mut text = before.to_owned();
    if before.starts_with('#') {
        for line in lines.map(str::trim_end) {
            text.extend([line, "\n"]);
            if !line.ends_with('\\') {
                break;
            }
        }
        return text.trim_end().into();
    }
    let head = name.lines_above().next().filter(|line| line.starts_with("template") && line.ends_with('>'));
    let rest = lines.map(str::trim).collect::<Vec<_>>().join(" ");
    text += rest.split(['{', ';']).next().unwrap_or_default().trim_end();
    head.map(|head| format!("{head}\n")).unwrap_or_default() + &text
}

/// The comment after a name in its line, or else the one just above its declaration.
fn comment(name: &Place) -> String {
    let bare = |line: &str| line.trim_start_matches(['/', '*', '!', '<']).trim_end_matches("*/").trim().to_owned();
    if let Some((_, trailing)) = name.split_line().1.split_once("//") {
        return bare(trailing);
    }
    let is_prefix = |line: &&str| {
        line.starts_with('[') && line.ends_with(']') || line.starts_with("template") && line.ends_with('>')
    };
    let (mut lines, mut is_in_block) = (Vec::new(), false);
    for line in name.lines_above().skip_while(is_prefix) {
        is_in_block |= line.ends_with("*/") && (line.starts_with("/*") || !line.contains("/*"));
        if !is_in_block && !line.starts_with("//") {
            break;
        }
        is_in_block &= !line.contains("/*");
        // A rule of dashes or stars says nothing.
        lines.push(Some(bare(line)).filter(|text| text.contains(char::is_alphanumeric)).unwrap_or_default());
    }
    lines.reverse();
    lines.join("\n").trim().into()
}
