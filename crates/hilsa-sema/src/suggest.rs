//! Suggestions for misspelt names.

use hilsa_core::Diagnostic;

/// Adds the candidate that `name` is most likely a misspelling of, if there is one.
pub fn suggest<'a>(error: Diagnostic, name: &str, candidates: impl Iterator<Item = &'a str>) -> Diagnostic {
    let tolerance = name.len() / 3;
    let lower = name.to_lowercase();
    let nearest = candidates
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= tolerance && name.len() < 100)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .min();
    match nearest {
        Some((distance, candidate)) if distance <= tolerance => {
            let correction = Some(Box::new([name.into(), candidate.into()]));
            Diagnostic { correction, ..error.help(format!("did you mean `{candidate}`?")) }
        }
        _ => error,
    }
}

#[cfg(test)]
mod tests {
    use hilsa_core::Span;

    use super::*;

    #[test]
    fn only_a_near_name_is_suggested() {
        let help = |name| {
            suggest(
                Diagnostic::error(hilsa_core::Code::UndeclaredName, Span::NONE, ""),
                name,
                ["normal", "normalize", "x"].into_iter(),
            )
            .help
        };
        assert_eq!(help("normalise").as_deref(), Some("did you mean `normalize`?"));
        assert_eq!(help("NORMAL").as_deref(), Some("did you mean `normal`?"));
        assert_eq!((help("tangent"), help("y")), (None, None));
    }
}
