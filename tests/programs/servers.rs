//! The community's list, from a file and from a web server on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::program::{json, portalstorm, stderr, text};

/// It has the quirks that the community's has had, and worse.
pub(crate) const LIST: &str = "\u{FEFF}<?xml version=\"1.0\" encoding=\"utf-8\"?>\r
<ArrayOfServerItem xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">
  <!-- a comment -->
  <ServerItem><id>1</id><name>Salt &amp; Stone</name><description>Quests,
    & more. </description><emu>Ace</emu><server_host> Salt.example </server_host><server_port>9050</server_port>
    <type>PvE</type><status></status><website_url/><discord_url>WIP</discord_url><default_rodat>Off</default_rodat></ServerItem>
  <Other><deep><deeper/></deep></Other>
  <ServerItem><name>Old\u{1B}[2J\u{9B}31m\u{202E}days</name><description><![CDATA[<b>Use classic .dats</b>]]></description>
    <emu>GDL</emu><server_host>192.0.2.7</server_host></ServerItem>
  <ServerItem><name>Portless</name><server_host>x.example</server_host><server_port>many</server_port></ServerItem>
  <ServerItem><name>Sly</name><server_host>x.example\u{202E}</server_host></ServerItem>
</ArrayOfServerItem>";

fn servers(source: &str, cache: &Path) -> Command {
    let mut command = portalstorm(&["servers", "--server-list", source]);
    command.env("PORTALSTORM_CACHE_DIR", cache).env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1");
    command
}

/// Gives these answers in turn, and then is gone.
fn serve(answers: Vec<(&'static str, String)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/Servers.xml", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (status, body) in answers {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            _ = write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\n\r\n{body}");
        }
    });
    url
}

#[test]
fn a_list_is_read_with_its_quirks_and_its_text_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Servers.xml");
    std::fs::write(&file, LIST).unwrap();
    let output = servers(text(&file), folder.path()).output().unwrap();
    let expected = "Salt & Stone: salt.example:9050, ACE, PvE\n    Quests, & more.\n    WIP
Old [2J 31m days: 192.0.2.7:9000, GDLE, may need its own dats and client version\n    <b>Use classic .dats</b>
Servers listed: 2\n";
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    assert!(stderr(&output).contains("usable address: 2"), "{}", stderr(&output));
    std::fs::write(&file, Vec::from_iter(LIST.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    let second = &json(&mut servers(text(&file), folder.path()))["servers"][1];
    assert_eq!([&second["address"], &second["is_gdle"]], [&json!("192.0.2.7:9000"), &json!(true)]);

    let laughs = "<!DOCTYPE a [<!ENTITY b \"bb\">]><a><ServerItem><name>&b;</name></ServerItem></a>";
    for (bad, why) in
        [("", "not a list"), ("<html/>", "no servers"), (laughs, "not a list"), (&"<a>".repeat(300_000), "not a list")]
    {
        std::fs::write(&file, bad).unwrap();
        let output = servers(text(&file), folder.path()).output().unwrap();
        assert!(output.status.code() == Some(1) && stderr(&output).contains(why), "{}", stderr(&output));
    }
}

#[test]
fn a_fetched_list_is_bounded_cached_and_never_replaced_by_a_bad_one() {
    let (cache, renamed) = (tempfile::tempdir().unwrap(), LIST.replace("Stone", "Sand"));
    let too_long = LIST.to_owned() + &" ".repeat(1 << 20);
    let url = serve(vec![
        ("404 No", String::new()),
        ("200 OK", LIST.into()),
        ("200 OK", too_long),
        ("200 OK", "<p>".into()),
        ("200 OK", renamed),
    ]);
    for (options, shown, said) in [
        (&[][..], "", "404"),
        (&[], "Stone", ""),
        (&[], "Stone", ""),
        (&["--refresh"], "Stone", "over the limit"),
        (&["--refresh"], "Stone", "not a list"),
        (&["--refresh"], "Sand", ""),
    ] {
        let output = servers(&url, cache.path()).args(options).output().unwrap();
        let (listed, complaint) = (String::from_utf8_lossy(&output.stdout), stderr(&output));
        assert!(listed.contains(shown) && output.status.success() != shown.is_empty(), "{listed}{complaint}");
        assert!(complaint.contains(said) && complaint.contains("cannot get") != said.is_empty(), "{complaint}");
    }
}
