//! The form in which DXC hands the names of types to hosts.

/// The identifier that declares a type: `Pair` for `Math::Pair<Scene::Light, 2>`.
pub fn declared_name(name: &str) -> &str {
    let mut depth = 0;
    let scoped = name.trim_end_matches(|letter| {
        depth += i32::from(letter == '>') - i32::from(letter == '<');
        depth > 0 || letter == '<'
    });
    scoped.rsplit("::").next().unwrap_or(scoped)
}

#[test]
fn scopes_and_arguments_are_no_part_of_a_declared_name() {
    let names = ["Light", "Scene::Light", "Math::Pair<Scene::Light, Box<2>>", "Outer<int>::Inner", ""];
    assert_eq!(names.map(declared_name), ["Light", "Light", "Pair", "Inner", ""]);
}
