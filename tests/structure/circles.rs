//! No modules of the game import each other in a circle. A module counts as one with its children, at every level.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::modules::Modules;
use crate::workspace::crates;

/// Each step of each circle: a module, its sibling, and one name that ties them.
fn circles(root: &Path) -> Vec<String> {
    let mut steps = BTreeMap::new();
    for (user, home, name) in Modules::read(root).uses() {
        if let Some(fork) = user.iter().zip(&home).position(|(one, other)| one != other) {
            let siblings = [user, &home].map(|module| module[1..=fork].join("::"));
            steps.entry(siblings).or_insert_with(|| name.join("::"));
        }
    }
    let leads_back = |[from, to]: &[String; 2]| {
        let mut reached = vec![to];
        while let Some([_, next]) =
            steps.keys().find(|[one, other]| reached.contains(&one) && !reached.contains(&other))
        {
            reached.push(next);
        }
        reached.contains(&from)
    };
    steps
        .iter()
        .filter(|step| leads_back(step.0))
        .map(|([from, to], name)| format!("{from} -> {to} ({name})"))
        .collect()
}

#[test]
fn no_modules_of_the_game_or_its_tools_import_each_other() {
    let ours = crates().into_iter().filter(|it| it.folder.starts_with("game") || it.folder.starts_with("tools"));
    let roots: Vec<_> = ours.flat_map(|it| it.targets).map(|target| target.root).collect();
    assert!(roots.iter().any(|root| root.ends_with("game/client/src/lib.rs")), "{roots:?}");
    let in_crate = |root: &Path| Vec::from_iter(circles(root).iter().map(|step| format!("{}: {step}", root.display())));
    let found: Vec<_> = roots.iter().flat_map(|root| in_crate(root)).collect();
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let with_b = |code: &str| {
        let files = [
            ("lib.rs", "mod a; mod b; mod c { use crate::b::B; pub struct C; } pub use a::{A as Alias, inner::*};"),
            ("a.rs", "pub mod inner; pub struct A;"),
            ("a/inner.rs", "use crate::{c::{self}}; pub fn f() { super::A; }"),
            ("b/mod.rs", &format!("pub struct B; {code}")),
        ];
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        }
        circles(&folder.path().join("lib.rs"))
    };
    assert_eq!(with_b("// crate::a::A\nuse other::a::A; pub(in crate::a) fn g() { \"crate::a::A\"; }"), [""; 0]);
    assert_eq!(with_b("use crate::a::A;"), ["a -> c (crate::c)", "b -> a (crate::a::A)", "c -> b (crate::b::B)"]);
    for code in [
        "use crate::Alias;",
        "use super::f;",
        "use super::*; fn g(_: Alias) {}",
        "fn g() { assert!(crate::a::inner::f()) }",
        "mod deep { impl super::super::Alias {} }",
    ] {
        assert_eq!(with_b(code).len(), 3, "{code}");
    }
    let nested = with_b("mod x { pub struct X(super::Y); } mod y { pub struct Y(super::x::X); } use y::Y;");
    assert_eq!(nested, ["b::x -> b::y (super::Y)", "b::y -> b::x (super::x::X)"]);
}
