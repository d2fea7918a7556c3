use crate::cli::Common;
#[derive(clap::Args)]
pub(crate) struct Options {}
pub(crate) fn run(common: &Common, _: &Options) -> anyhow::Result<()> {
    crate::tour::run(&crate::session::Session::open(common)?)
}
