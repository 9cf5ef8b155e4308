# Model-written code in many idioms. The end-to-end tests hold driftscan's values for it against a real plan's.

terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

provider "google" {
  project = "lantern-prod"
}

variable "sites" {
  type = map(object({
    timeout = optional(number, 60)
    zones   = optional(set(string), ["a"])
    logging = optional(object({ rate = optional(number, 0.5) }))
  }))
}

variable "owner" {
  type     = string
  default  = "web"
  nullable = false
}

locals {
  notes = yamldecode(file("${path.module}/notes.yaml"))
}

module "site" {
  for_each = var.sites
  source   = "./site"
  name     = each.key
  settings = each.value
  note     = try(local.notes[each.key], null)
}

resource "terraform_data" "functions" {
  input = {
    logic   = [alltrue([]), alltrue([true, false]), anytrue([false, "true"]), can(var.sites.absent)]
    pick    = [coalesce("", null, 3, "a"), index(["a", "b"], "b"), one([]), one(toset(["a"])), sum([1, 2.5])]
    lengths = [length("né"), length({ a = 1 }), length(var.sites)]
    lookups = [lookup({ a = 1 }, "b", null), lookup(tomap({ a = "x" }), "b", 2)]
    maps    = [matchkeys(["a", "b"], [1, 2], [2]), transpose({ a = ["x"], b = ["x", "y"] })]
    text    = [replace("a.b", ".", "-"), replace("a1", "/([0-9])/", "<$1>"), format("%03d", 7), indent(2, "a\nb")]
    tests   = [startswith("ab", "a"), endswith("ab", "a"), strcontains("ab", "b")]
    hashes  = [md5("a"), sha1("a"), sha256("a"), base64sha512("a"), filesha256("notes.yaml"), filebase64("notes.yaml")]
    paths   = [basename("a/b"), dirname("a/b"), fileset(path.root, "**/*.tf"), fileexists("absent"), terraform.workspace]
    network = [cidrsubnet("10.0.0.0/8", 8, 3), cidrhost("10.0.0.0/8", 5), cidrsubnets("10.0.0.0/8", 4, 4)]
    codecs  = [jsonencode({ b = [1], a = "<" }), yamlencode({ a = [1] }), urlencode("a b"), base64decode("YQ==")]
    time    = timecmp("2026-01-01T00:00:00Z", "2026-01-01T01:00:00+02:00")
    pairs   = [for pair in setproduct(["a", "b"], [1]) : join("-", pair)]
    outputs = { for name, site in module.site : name => site.folder }
    owner   = var.owner
  }
}
