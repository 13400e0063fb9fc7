//! Parses types and constants.

use hilsa_core::{Id, MAX_LANES, Number, Scalar};
use hilsa_ir::text::Named;
use hilsa_ir::{ConstId, Foreign, Object, Op, Type, TypeId};

use crate::lexer::{bracketed, nested};
use crate::{Parser, Result};

impl Parser<'_> {
    pub(crate) fn ty(&mut self) -> Result<TypeId> {
        nested(self, Self::unguarded_type)
    }

    fn unguarded_type(&mut self) -> Result<TypeId> {
        let ty = if self.lexer.eat("&") {
            Type::Pointer(self.lexer.named("an address space")?, self.ty()?)
        } else if self.lexer.eat("[") {
            let element = self.ty()?;
            let length = self.lexer.eat(";").then(|| self.lexer.integer()).transpose()?;
            self.lexer.expect("]")?;
            length.map_or(Type::RuntimeArray(element), |length| Type::Array(element, length))
        } else if self.lexer.peek() == "(" {
            let fields = bracketed(self, ["(", ")"], Self::ty)?;
            return Ok(self.module.pool.tuple(&fields));
        } else if self.lexer.at_string() || self.lexer.peek().starts_with(char::is_uppercase) {
            let (span, name) = (self.lexer.span(), self.lexer.name()?);
            let known = self.structs.get(&name).copied();
            return known.map_or_else(|| self.lexer.error(span, format!("the struct `{name}` is not declared")), Ok);
        } else if self.lexer.peek().starts_with("foreign.") {
            Type::Foreign(self.foreign()?)
        } else {
            self.lexer.word("a type", builtin_type)?
        };
        Ok(self.module.pool.intern(ty))
    }

    /// A colon and a type.
    pub(crate) fn annotation(&mut self) -> Result<TypeId> {
        self.lexer.expect(":")?;
        self.ty()
    }

    pub(crate) fn foreign(&mut self) -> Result<Id<Foreign>> {
        self.lexer.word("a foreign form that is declared", |word| match Op::from_name(word)? {
            Op::Foreign(id) if id.index() < self.module.pool.foreign.len() => Some(id),
            _ => None,
        })
    }

    pub(crate) fn constant(&mut self) -> Result<ConstId> {
        if self.lexer.eat("undef") {
            self.annotation().map(|ty| self.module.pool.undef(ty))
        } else if self.lexer.eat("zero") {
            self.annotation().map(|ty| self.module.pool.zero(ty))
        } else if self.lexer.peek() == "{" {
            nested(self, Self::composite)
        } else {
            self.lexer.word("a value", suffixed_number).map(|number| self.module.pool.number(number))
        }
    }

    fn composite(&mut self) -> Result<ConstId> {
        let (span, parts) = (self.lexer.span(), bracketed(self, ["{", "}"], Self::constant)?);
        let types: Vec<_> = parts.iter().map(|&part| self.module.pool.constant_type(part)).collect();
        let ty = match types[..] {
            [first, _, ..] if types.len() <= MAX_LANES.into() && first.is_scalar() && self.lexer.peek() != ":" => {
                TypeId::vector(first.component(), types.len() as u16)
            }
            _ => self.annotation()?,
        };
        let pool = &mut self.module.pool;
        if pool.part_count(ty) != Some(parts.len() as u32) || (0..).zip(types).any(|(i, part)| pool.part(ty, i) != part)
        {
            return self.lexer.error(span, format!("these are not the parts of a `{}`", pool.type_name(ty)));
        }
        Ok(pool.composite(ty, &parts))
    }
}

fn builtin_type(word: &str) -> Option<Type> {
    let scalar = |name| Scalar::ALL.into_iter().find(|scalar| scalar.name() == name);
    let extent = |digits: &str, max: u16| digits.parse().ok().filter(|extent| (2..=max).contains(extent));
    Some(match word.split('x').collect::<Vec<_>>()[..] {
        ["void"] => Type::Void,
        ["handle"] => Type::Handle,
        [name] => Object::from_name(name).map(Type::Object).or_else(|| scalar(name).map(Type::Scalar))?,
        [name, lanes] => Type::Vector(scalar(name)?, extent(lanes, MAX_LANES)?),
        [name, rows, columns] => Type::Matrix {
            scalar: scalar(name).filter(|it| it.is_float())?,
            rows: extent(rows, 4)?,
            columns: extent(columns, 4)?,
        },
        _ => return None,
    })
}

fn suffixed_number(word: &str) -> Option<Number> {
    let mut splits = Scalar::ALL.into_iter().filter_map(|scalar| Some((word.strip_suffix(scalar.name())?, scalar)));
    word.parse().ok().map(Number::bool).or_else(|| splits.find_map(|(digits, scalar)| number(digits, scalar)))
}

/// `None` too for an integer that its type cannot hold.
pub(crate) fn number(digits: &str, scalar: Scalar) -> Option<Number> {
    if !scalar.is_float() {
        let number = Number::from_bits(scalar, digits.parse::<i128>().ok()? as u64);
        return (number.to_string() == digits).then_some(number);
    }
    if let Some(bits) = digits.strip_prefix("nan.").and_then(|rest| rest.strip_suffix('.')) {
        return Some(Number::from_bits(scalar, u64::from_str_radix(bits, 16).ok()?)).filter(|it| it.to_f64().is_nan());
    }
    // Going through `f64` would round twice.
    let value = if scalar == Scalar::F64 { digits.parse().ok()? } else { digits.parse::<f32>().ok()?.into() };
    Some(Number::float(scalar, value))
}
