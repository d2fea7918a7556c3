//! A crate's modules, and whose items each one names. It reads tokens, so macros' arguments and all platforms count.

use std::collections::BTreeMap;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The words between the `::`. A module's own starts with `crate`.
pub(crate) type Words = Vec<String>;

const ITEMS: [&str; 7] = ["struct", "enum", "trait", "type", "fn", "const", "static"];
/// Imports that lead on for longer lead in a circle, as two globs can.
const MOST_HOPS: usize = 8;

#[derive(Default)]
struct Module {
    items: Vec<String>,
    /// Each with the name that it gets here, which for a glob is `*`.
    imports: Vec<(String, Words)>,
    mentions: Vec<Words>,
}

#[derive(Default)]
pub(crate) struct Modules {
    by_path: BTreeMap<Words, Module>,
    /// All their files together.
    pub(crate) text: String,
}

fn joined(words: &[String], word: &str) -> Words {
    [words, &[word.to_owned()]].concat()
}

fn is_mark(token: Option<&TokenTree>, mark: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == mark)
}

/// What follows a `use`, or stands in its braces.
fn imports(tokens: &[TokenTree], prefix: &[String], found: &mut Vec<(String, Words)>) {
    for tree in tokens.split(|token| is_mark(Some(token), ',')) {
        let (path, alias) = tree.split_at(tree.iter().position(|it| it.to_string() == "as").unwrap_or(tree.len()));
        let words = path.iter().filter(|token| matches!(token, TokenTree::Ident(_))).map(ToString::to_string);
        let mut words: Words = prefix.iter().cloned().chain(words).collect();
        match path.last() {
            Some(TokenTree::Group(group)) => imports(&Vec::from_iter(group.stream()), &words, found),
            Some(TokenTree::Punct(_)) => found.push(("*".into(), words)),
            Some(_) => {
                words.pop_if(|last| last == "self");
                found.push((alias.last().map_or(words[words.len() - 1].clone(), ToString::to_string), words));
            }
            None => {}
        }
    }
}

impl Modules {
    pub(crate) fn read(root: &Path) -> Self {
        let mut modules = Self::default();
        modules.read_file(root, &["crate".into()], root.parent().unwrap());
        modules
    }

    /// `folder` holds the files of the module's children.
    fn read_file(&mut self, file: &Path, at: &[String], folder: &Path) {
        let text = std::fs::read_to_string(file).unwrap_or_else(|why| panic!("{}: {why}", file.display()));
        self.text += &text;
        self.scan(text.parse().unwrap(), at, folder, true);
    }

    fn scan(&mut self, stream: TokenStream, at: &[String], folder: &Path, is_outermost: bool) {
        let (tokens, mut index) = (Vec::from_iter(stream), 0);
        self.by_path.entry(at.to_vec()).or_default();
        while let Some(token) = tokens.get(index) {
            let (module, rest) = (self.by_path.get_mut(at).unwrap(), &tokens[index + 1..]);
            let word = if let TokenTree::Ident(word) = token { word.to_string() } else { String::new() };
            index += 1 + match (token, word.as_str(), rest) {
                (TokenTree::Group(group), ..) => {
                    self.scan(group.stream(), at, folder, false);
                    0
                }
                (_, "mod", [TokenTree::Ident(name), body, ..]) => {
                    let (child, folder) = (joined(at, &name.to_string()), folder.join(name.to_string()));
                    match (body, folder.with_extension("rs")) {
                        (TokenTree::Group(body), _) => self.scan(body.stream(), &child, &folder, true),
                        (_, file) if file.exists() => self.read_file(&file, &child, &folder),
                        _ => self.read_file(&folder.join("mod.rs"), &child, &folder),
                    }
                    2
                }
                // A macro's own word, and a module that is borrowed from another crate with `#[path]`.
                (TokenTree::Punct(mark), _, [TokenTree::Ident(_), ..]) if mark.as_char() == '@' => 1,
                (
                    TokenTree::Punct(_),
                    _,
                    [TokenTree::Group(attribute), TokenTree::Ident(_), TokenTree::Ident(_), ..],
                ) if attribute.stream().to_string().starts_with("path") => 3,
                (_, "use", _) if !is_mark(rest.first(), '<') => {
                    let length = rest.iter().position(|token| is_mark(Some(token), ';')).unwrap();
                    imports(&rest[..length], &[], &mut module.imports);
                    length
                }
                (_, "pub", [TokenTree::Group(scope), ..]) if scope.delimiter() == Delimiter::Parenthesis => 1,
                (_, word, [TokenTree::Ident(name), ..]) if is_outermost && ITEMS.contains(&word) => {
                    module.items.push(name.to_string());
                    0
                }
                (TokenTree::Ident(_), ..) if is_mark(rest.first(), ':') && is_mark(rest.get(1), ':') => {
                    let is_step = |step: &&[TokenTree]| {
                        is_mark(step.first(), ':')
                            && is_mark(step.get(1), ':')
                            && matches!(step[2], TokenTree::Ident(_))
                    };
                    let steps: Words = rest.chunks_exact(3).take_while(is_step).map(|it| it[2].to_string()).collect();
                    module.mentions.push([&[word], &steps[..]].concat());
                    3 * steps.len()
                }
                // A type or a constant, which a glob may have brought.
                (_, name, _) if name.starts_with(char::is_uppercase) => {
                    module.mentions.push(vec![word]);
                    0
                }
                _ => 0,
            };
        }
    }

    /// The module that `path` names or that defines it, seen from `at`. `None` for another crate's.
    fn home(&self, at: &[String], path: &[String], hops: usize) -> Option<Words> {
        let Some((first, rest)) = path.split_first() else { return Some(at.to_vec()) };
        let (module, child) = (&self.by_path[at], joined(at, first));
        let through = |import: &Words, rest: &[String]| self.home(at, &[import, rest].concat(), hops.checked_sub(1)?);
        let named = |name: &'_ str| Vec::from_iter(module.imports.iter().filter(|it| it.0 == name).map(|it| &it.1));
        match first.as_str() {
            "crate" => self.home(&at[..1], rest, hops),
            "self" => self.home(at, rest, hops),
            "super" => self.home(&at[..at.len() - 1], rest, hops),
            _ if self.by_path.contains_key(&child) => self.home(&child, rest, hops),
            _ if module.items.contains(first) => Some(at.to_vec()),
            _ if !named(first).is_empty() => named(first).into_iter().find_map(|import| through(import, rest)),
            _ => {
                let globs = named("*").into_iter().filter(|glob| glob[0] != *first);
                globs.into_iter().find_map(|glob| through(glob, path))
            }
        }
    }

    /// Each module, with the home of something that it names, and that name.
    pub(crate) fn uses(&self) -> impl Iterator<Item = (&Words, Words, &Words)> {
        self.by_path.iter().flat_map(move |(at, module)| {
            let paths = module.imports.iter().map(|import| &import.1).chain(&module.mentions);
            paths.filter_map(move |path| {
                // What a macro defines has no item here, so it counts as its module's.
                let home = (1..=path.len()).rev().find_map(|length| self.home(at, &path[..length], MOST_HOPS))?;
                Some((at, home, path))
            })
        })
    }
}
