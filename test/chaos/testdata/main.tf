# Each node is an object whose making and unmaking the engine itself writes in the journal.
variable "nodes" {
  type    = map(bool)
  default = {}
}

resource "terraform_data" "node" {
  for_each = var.nodes

  provisioner "local-exec" {
    command = "sh \"$CHAOS_SCRIPTS/mark.sh\" create ${each.key}/${self.id}"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sh \"$CHAOS_SCRIPTS/mark.sh\" destroy ${each.key}/${self.id}"
  }
}
