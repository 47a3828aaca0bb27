variable "size" {
  type    = number
  default = 2
}

variable "image" {
  type    = string
  default = "v1"
}

variable "password" {
  type      = string
  default   = ""
  sensitive = true
}

variable "crash" {
  type    = bool
  default = false
}

resource "terraform_data" "node" {
  count            = var.size
  input            = "node-${count.index}"
  triggers_replace = var.image
}

# Kills its own engine in the middle of the apply, which leaves the cluster held.
resource "terraform_data" "crash" {
  count = var.crash ? 1 : 0
  provisioner "local-exec" {
    command = "kill -9 $PPID"
  }
}

output "image" {
  value = var.image
}

output "password" {
  value     = var.password
  sensitive = true
}
