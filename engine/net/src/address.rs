//! The addresses of a connection's two ends.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::InputError;

const DEFAULT_PORT: u16 = 9000;

/// The host and the port, from what the player typed.
pub(crate) fn split_address(address: &str) -> Result<(String, u16), InputError> {
    let address = address.trim();
    let is_bare_ipv6 = address.ends_with(']') || address.parse::<Ipv6Addr>().is_ok();
    let (host, port) = match address.rsplit_once(':').filter(|_| !is_bare_ipv6) {
        Some((host, port)) => (host, port.trim().parse().ok()),
        None => (address, Some(DEFAULT_PORT)),
    };
    let host = host.trim().trim_matches(['[', ']']);
    // The port after it is needed too.
    match port.filter(|port| (1..u16::MAX).contains(port)) {
        Some(port)
            if !host.is_empty() && !host.contains(|it: char| it == '/' || it.is_whitespace() || it.is_control()) =>
        {
            Ok((host.to_owned(), port))
        }
        _ => Err(InputError(format!(
            "{address:?} is not a server's address: write HOST:PORT, with a port from 1 to 65534"
        ))),
    }
}

/// `HOST:PORT`, the same however it was typed.
///
/// # Errors
/// If it is not a server's address.
pub fn canonical_address(address: &str) -> Result<String, InputError> {
    let (host, port) = split_address(address)?;
    let host = host.to_lowercase();
    Ok(if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") })
}

/// Playing on one machine opens no port to the outside, and so raises no firewall prompt.
pub(crate) fn local_address(server: IpAddr) -> IpAddr {
    match (server.is_ipv4(), server.is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::split_address;

    #[test]
    fn addresses_as_people_write_them() {
        for (text, host, port) in [
            (" play.example.org:9050\n", "play.example.org", 9050),
            ("example.org", "example.org", 9000),
            ("[::1]:7", "::1", 7),
            ("::1", "::1", 9000),
        ] {
            assert_eq!(split_address(text), Ok((host.to_owned(), port)));
        }
        for text in ["", ":9000", "host:", "host:0", "host:65535", "host:port", "udp://host:1", "host 9000"] {
            assert!(split_address(text).is_err(), "{text}");
        }
    }
}
