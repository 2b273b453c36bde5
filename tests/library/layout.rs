//! The library's folders use only those before them, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;
use syn::{Item, UseTree};

/// The order of `docs/architecture.md`.
const ORDER: [&str; 21] = [
    "limits",
    "tuning",
    "json",
    "metadata",
    "orientation",
    "rule",
    "error",
    "number",
    "kernel",
    "store",
    "tree",
    "step",
    "engine",
    "pattern",
    "format",
    "objects",
    "analysis",
    "search",
    "compose",
    "render",
    "universe",
];

/// A path from the crate's root.
type Name = Vec<String>;

/// For each module, the names that it imports, and whether it passes each on.
type Imports = BTreeMap<Name, Vec<(Name, bool)>>;

fn read_module(file: &Path, module: Name, imports: &mut Imports) {
    let mut names = Vec::new();
    for item in syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items {
        match item {
            Item::Use(it) => {
                let is_passed_on = !matches!(it.vis, syn::Visibility::Inherited);
                names.extend(
                    flatten(&it.tree, module.clone()).into_iter().map(|name| (name, is_passed_on)),
                );
            }
            Item::Mod(it)
                if it.content.is_none() && !it.attrs.iter().any(is_outside_the_layout) =>
            {
                let owns_folder = module.is_empty() || file.ends_with("mod.rs");
                let folder =
                    if owns_folder { file.with_file_name("") } else { file.with_extension("") };
                let child = folder.join(it.ident.to_string());
                let child = if child.join("mod.rs").exists() {
                    child.join("mod.rs")
                } else {
                    child.with_extension("rs")
                };
                read_module(&child, [&module[..], &[it.ident.to_string()]].concat(), imports);
            }
            _ => {}
        }
    }
    imports.insert(module, names);
}

/// A module of unit tests may use the whole crate, and one with a path belongs elsewhere.
fn is_outside_the_layout(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("path")
        || attribute.parse_args::<syn::Ident>().is_ok_and(|it| it == "test")
}

fn flatten(tree: &UseTree, mut name: Name) -> Vec<Name> {
    let (word, rest) = match tree {
        UseTree::Path(it) => (&it.ident, Some(&it.tree)),
        UseTree::Name(it) => (&it.ident, None),
        UseTree::Rename(it) => (&it.ident, None),
        UseTree::Glob(_) => return vec![name],
        UseTree::Group(it) => {
            return it.items.iter().flat_map(|it| flatten(it, name.clone())).collect();
        }
    };
    match &*word.to_string() {
        "crate" => name.clear(),
        "super" => drop(name.pop()),
        "self" => {}
        word => name.push(word.into()),
    }
    rest.map_or(vec![name.clone()], |rest| flatten(rest, name))
}

/// The module that defines a name. `None` if it is passed on from another crate.
fn definer(name: &[String], imports: &Imports) -> Option<Name> {
    let depth = (0..=name.len()).rfind(|&depth| imports.contains_key(&name[..depth])).unwrap();
    let source = imports[&name[..depth]]
        .iter()
        .find(|(it, is_passed_on)| *is_passed_on && it.last() == name.get(depth));
    match source {
        Some((source, _)) if imports.contains_key(&source[..source.len() - 1]) => {
            definer(source, imports)
        }
        Some(_) => None,
        None => Some(name[..depth].to_vec()),
    }
}

/// Each module of a crate, with another that it uses.
fn dependencies(root: &str) -> BTreeSet<(Name, Name)> {
    let mut imports = Imports::new();
    read_module(&Path::new(env!("CARGO_MANIFEST_DIR")).join(root), Name::new(), &mut imports);
    let uses =
        imports.iter().flat_map(|(module, names)| names.iter().map(move |it| (module, &it.0)));
    uses.filter_map(|(module, name)| Some((module.clone(), definer(name, &imports)?)))
        .filter(|(a, b)| a != b)
        .collect()
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let rank = |folder: &String| ORDER.iter().position(|it| it == folder).expect(folder);
    let dependencies = dependencies("src/lib.rs");
    assert!(dependencies.len() > 100);
    for (user, used) in dependencies.iter().filter(|(a, b)| !a.is_empty() && !b.is_empty()) {
        assert!(rank(&used[0]) <= rank(&user[0]), "{user:?} uses {used:?}");
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for root in ["src/lib.rs", "src/bin/quadlife/main.rs"] {
        let (mut graph, mut nodes) = (DiGraph::new(), BTreeMap::new());
        for (user, used) in dependencies(root) {
            let [user, used] = [user, used].map(|it| {
                *nodes.entry(it.clone()).or_insert_with(|| graph.add_node(it.join("::")))
            });
            graph.add_edge(user, used, ());
        }
        let circles = tarjan_scc(&graph).into_iter().filter(|group| group.len() > 1);
        let circles: Vec<Vec<_>> =
            circles.map(|it| it.iter().map(|&node| &graph[node]).collect()).collect();
        assert!(graph.edge_count() > 30 && circles.is_empty(), "{root}: {circles:?}");
    }
}
