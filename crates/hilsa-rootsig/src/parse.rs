//! The grammar of a root signature's string. It stops at the first fault.

use std::fmt::Display;

use bitflags::Flags;
use hilsa_core::ResourceClass;

use crate::words::{self, Words};
use crate::{Parameter, ParameterKind, Range, RootSignature, StaticSampler, Visibility};

type Parsed<T> = Result<T, String>;

pub fn parse(text: &str, signature: &mut RootSignature) -> Parsed<()> {
    let mut parser = Parser { token: "", rest: text };
    parser.next();
    let mut has_flags = false;
    while !parser.token.is_empty() {
        let word = parser.next();
        match word.to_ascii_uppercase().as_str() {
            "ROOTFLAGS" if has_flags => return Err("`RootFlags` is given twice".into()),
            "ROOTFLAGS" => {
                has_flags = true;
                parser.expect("(")?;
                signature.flags = parser.flags()?;
                parser.expect(")")?;
            }
            "ROOTCONSTANTS" => signature.parameters.push(parser.constants()?),
            "DESCRIPTORTABLE" => signature.parameters.push(parser.table()?),
            "STATICSAMPLER" => signature.samplers.push(parser.static_sampler()?),
            upper => match words::CLASSES.find(upper).filter(|&class| class != ResourceClass::Sampler) {
                Some(class) => signature.parameters.push(parser.descriptor(word, class)?),
                None => return Err(expected("an element such as `CBV` or `DescriptorTable`", word)),
            },
        }
        if !parser.token.is_empty() {
            parser.expect(",")?;
        }
    }
    Ok(())
}

fn expected(what: impl Display, found: &str) -> String {
    if found.is_empty() {
        format!("expected {what}, found its end")
    } else {
        format!("expected {what}, found `{found}`")
    }
}

struct Parser<'a> {
    /// A word, a number or one other character; nothing at the end.
    token: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> &'a str {
        let rest = self.rest.trim_ascii_start();
        let is_inside = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'+' | b'-');
        let length = rest.bytes().take_while(is_inside).count();
        let taken = self.token;
        (self.token, self.rest) = rest.split_at(length.max(rest.chars().next().map_or(0, char::len_utf8)));
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        self.token.eq_ignore_ascii_case(token).then(|| self.next()).is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(expected(format_args!("`{token}`"), self.token)) }
    }

    /// The next token, as `read` understands it in upper case.
    fn value<T>(&mut self, what: impl Display, read: impl FnOnce(&str) -> Option<T>) -> Parsed<T> {
        let token = self.next();
        read(&token.to_ascii_uppercase()).ok_or_else(|| expected(what, token))
    }

    fn number(&mut self) -> Parsed<u32> {
        self.value("a whole number from 0 to 4294967295", |text| text.parse().ok())
    }

    fn number_or(&mut self, word: &str, value: u32) -> Parsed<u32> {
        if self.eat(word) { Ok(value) } else { self.number() }
    }

    fn float(&mut self) -> Parsed<f32> {
        let read = |text: &str| text.strip_suffix('F').unwrap_or(text).parse::<f64>().ok().map(|value| value as f32);
        self.value("a number that fits a `float`", |text| read(text).filter(|value| value.is_finite()))
    }

    fn word<T: Copy>(&mut self, words: &Words<T>) -> Parsed<T> {
        self.value(format_args!("a word such as `{}{}`", words.prefix, words.rows[1].0), |text| words.find(text))
    }

    fn flags<F: Flags>(&mut self) -> Parsed<F> {
        let mut flags = F::empty();
        if self.eat("0") {
            return Ok(flags);
        }
        loop {
            flags.insert(self.value(format_args!("0 or a flag such as `{}`", F::FLAGS[0].name()), F::from_name)?);
            if !self.eat("|") {
                return Ok(flags);
            }
        }
    }

    /// `(argument, ..)`. Each call of `argument` reads one, whose first token it is given.
    fn arguments(&mut self, mut argument: impl FnMut(&mut Self, &'a str) -> Parsed<()>) -> Parsed<()> {
        self.expect("(")?;
        while !self.eat(")") {
            let first = self.next();
            argument(self, first)?;
            if self.token != ")" {
                self.expect(",")?;
            }
        }
        Ok(())
    }

    /// The arguments of `element`: a register of `class`, a `space`, and those of `names`, whose values `named` reads.
    fn registers(
        &mut self,
        element: &str,
        class: ResourceClass,
        names: &[&'static str],
        mut named: impl FnMut(&mut Self, &'static str, &mut Range) -> Parsed<()>,
    ) -> Parsed<Range> {
        const REGISTER: &str = "register";
        let mut range = Range::single(class);
        let mut seen = Vec::new();
        let letter = class.letter();
        self.arguments(|this, first| {
            let name =
                names.iter().chain(&["space"]).find(|name| name.eq_ignore_ascii_case(first)).unwrap_or(&REGISTER);
            if *name == REGISTER {
                let digits = first.strip_prefix([letter, letter.to_ascii_uppercase()]);
                let number = digits.filter(|digits| !digits.starts_with('+')).and_then(|digits| digits.parse().ok());
                let what = || format!("a `{letter}` register or a parameter of `{element}`");
                range.register = number.ok_or_else(|| expected(what(), first))?;
            } else {
                this.expect("=")?;
                if *name == "space" { range.space = this.number()? } else { named(this, name, &mut range)? }
            }
            if seen.contains(name) {
                return Err(format!("`{element}` is given its `{name}` twice"));
            }
            seen.push(name);
            Ok(())
        })?;
        if seen.contains(&REGISTER) {
            Ok(range)
        } else {
            Err(format!("`{element}` needs a register such as `{letter}0`"))
        }
    }

    fn constants(&mut self) -> Parsed<Parameter> {
        let (mut values, mut visibility) = (None, Visibility::All);
        let names = ["num32BitConstants", "visibility"];
        let range = self.registers("RootConstants", ResourceClass::CBuffer, &names, |this, name, _| {
            match name {
                "visibility" => visibility = this.word(&words::VISIBILITIES)?,
                _ => values = Some(this.number()?),
            }
            Ok(())
        })?;
        let values = values.ok_or("`RootConstants` needs `num32BitConstants`")?;
        Ok(Parameter { kind: ParameterKind::Constants { values, range }, visibility })
    }

    fn descriptor(&mut self, element: &str, class: ResourceClass) -> Parsed<Parameter> {
        let mut visibility = Visibility::All;
        let range = self.registers(element, class, &["flags", "visibility"], |this, name, range| {
            match name {
                "flags" => range.flags = this.flags()?,
                _ => visibility = this.word(&words::VISIBILITIES)?,
            }
            Ok(())
        })?;
        Ok(Parameter { kind: ParameterKind::Descriptor(range), visibility })
    }

    fn table(&mut self) -> Parsed<Parameter> {
        let (mut ranges, mut visibility) = (Vec::new(), None);
        self.arguments(|this, first| {
            match words::CLASSES.find(&first.to_ascii_uppercase()) {
                Some(class) => ranges.push(this.clause(first, class)?),
                None if !first.eq_ignore_ascii_case("visibility") => {
                    return Err(expected("`CBV`, `SRV`, `UAV`, `Sampler` or `visibility`", first));
                }
                None if visibility.is_some() => return Err("`DescriptorTable` is given its `visibility` twice".into()),
                None => {
                    this.expect("=")?;
                    visibility = Some(this.word(&words::VISIBILITIES)?);
                }
            }
            Ok(())
        })?;
        Ok(Parameter { kind: ParameterKind::Table(ranges), visibility: visibility.unwrap_or_default() })
    }

    fn clause(&mut self, element: &str, class: ResourceClass) -> Parsed<Range> {
        self.registers(element, class, &["numDescriptors", "offset", "flags"], |this, name, range| {
            match name {
                "numDescriptors" => range.count = this.number_or("unbounded", Range::UNBOUNDED)?,
                "offset" => range.offset = this.number_or("DESCRIPTOR_RANGE_OFFSET_APPEND", Range::APPEND)?,
                _ => range.flags = this.flags()?,
            }
            Ok(())
        })
    }

    fn static_sampler(&mut self) -> Parsed<StaticSampler> {
        const NAMES: [&str; 11] = [
            "filter",
            "addressU",
            "addressV",
            "addressW",
            "mipLODBias",
            "maxAnisotropy",
            "comparisonFunc",
            "borderColor",
            "minLOD",
            "maxLOD",
            "visibility",
        ];
        let mut sampler = StaticSampler {
            range: Range::single(ResourceClass::Sampler),
            visibility: Visibility::All,
            filter: words::ANISOTROPIC,
            address: [words::WRAP; 3],
            mip_lod_bias: 0.0,
            max_anisotropy: 16,
            comparison: words::LESS_EQUAL,
            border_color: words::OPAQUE_WHITE,
            min_lod: 0.0,
            max_lod: f32::MAX,
        };
        sampler.range = self.registers("StaticSampler", ResourceClass::Sampler, &NAMES, |this, name, _| {
            match name {
                "filter" => sampler.filter = this.value("a word such as `FILTER_ANISOTROPIC`", words::filter)?,
                "addressU" => sampler.address[0] = this.word(&words::ADDRESS_MODES)?,
                "addressV" => sampler.address[1] = this.word(&words::ADDRESS_MODES)?,
                "addressW" => sampler.address[2] = this.word(&words::ADDRESS_MODES)?,
                "mipLODBias" => sampler.mip_lod_bias = this.float()?,
                "maxAnisotropy" => sampler.max_anisotropy = this.number()?,
                "comparisonFunc" => sampler.comparison = this.word(&words::COMPARISONS)?,
                "borderColor" => sampler.border_color = this.word(&words::BORDER_COLORS)?,
                "minLOD" => sampler.min_lod = this.float()?,
                "maxLOD" => sampler.max_lod = this.float()?,
                _ => sampler.visibility = this.word(&words::VISIBILITIES)?,
            }
            Ok(())
        })?;
        Ok(sampler)
    }
}
