// Hardware calls this when the TLB has no entry for va.
fn on_miss(va) {
  say("Nothing new yet: this is the ordinary walk.");
  walk(va)
}
