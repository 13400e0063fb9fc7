//! The names of templates' instances as Direct3D's reflection has them from DXC.

use std::borrow::Cow;

/// Each scalar's name in HLSL and in C++. A name comes before any that it starts with.
const SCALARS: [(&str, &str); 14] = [
    ("uint64_t", "unsigned long long"),
    ("uint16_t", "unsigned short"),
    ("int64_t", "long long"),
    ("int16_t", "short"),
    ("uint", "unsigned int"),
    ("float16_t", "half"),
    ("min16float", "min16float"),
    ("min16uint", "min16uint"),
    ("min16int", "min16int"),
    ("double", "double"),
    ("float", "float"),
    ("half", "half"),
    ("bool", "bool"),
    ("int", "int"),
];

/// `Box<Pair<uint2>>` becomes `Box<Pair<vector<unsigned int, 2> > >`. What is already so stays.
pub(super) fn cpp_spelling(name: &str) -> Cow<'_, str> {
    let Some(start) = name.find('<') else { return name.into() };
    let mut spelt = String::from(&name[..start]);
    for piece in name[start..].split_inclusive(['<', '>', ',', ' ', '[']) {
        let word = piece.trim_end_matches(['<', '>', ',', ' ', '[']);
        spelt += numeric_type(word).as_deref().unwrap_or(word);
        if piece.ends_with('>') && spelt.ends_with('>') {
            spelt.push(' ');
        }
        spelt += &piece[word.len()..];
    }
    spelt.into()
}

fn numeric_type(word: &str) -> Option<String> {
    let (scalar, shape) = SCALARS.iter().find_map(|&(hlsl, cpp)| Some((cpp, word.strip_prefix(hlsl)?)))?;
    match *shape.as_bytes() {
        [] => Some(scalar.into()),
        [b'1'..=b'4'] => Some(format!("vector<{scalar}, {shape}>")),
        [b'1'..=b'4', b'x', b'1'..=b'4'] => Some(format!("matrix<{scalar}, {}>", shape.replace('x', ", "))),
        _ => None,
    }
}

#[test]
fn spelling_a_name_again_changes_nothing() {
    let spelt = cpp_spelling("Box<Pair<uint2, integer>, float3x4>");
    assert_eq!(spelt, "Box<Pair<vector<unsigned int, 2>, integer>, matrix<float, 3, 4> >");
    assert_eq!(cpp_spelling(&spelt), spelt);
}
