//! Writes a world into a folder: `cargo run -p storm-demo --example generate -- FOLDER [normal|retail|stress]`.

use std::error::Error;
use std::time::Instant;

use storm_demo::Scale;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (pool, start) = (storm_jobs::Pool::new(storm_jobs::cores()), Instant::now());
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [folder] | [folder, "normal"] => storm_demo::generate(folder, Scale::Normal, &pool)?,
        [folder, "retail"] => storm_demo::generate(folder, Scale::Retail, &pool)?,
        [folder, "stress"] => {
            for scene in storm_demo::generate_stress(folder, &pool)? {
                println!("{:24}{}", scene.name, scene.place);
            }
        }
        _ => return Err("usage: generate FOLDER [normal|retail|stress]".into()),
    }
    println!("written in {:.2?}", start.elapsed());
    Ok(())
}
