//! Manifests turn off the test programs that would be empty, since each costs a build. None may stay off once it is not.

use crate::modules::Modules;
use crate::workspace::crates;

#[test]
fn no_manifest_turns_off_a_test_that_exists() {
    for target in crates().into_iter().flat_map(|it| it.targets) {
        let (text, root) = (Modules::read(&target.root).text, target.root.display());
        assert!(target.runs_tests || !text.contains("#[test]"), "{root}: remove `test = false` from its manifest");
        let has_doc_tests = target.is_library && text.contains("```");
        assert!(target.runs_doc_tests || !has_doc_tests, "{root}: remove `doctest = false` from its manifest");
    }
}
