hook "sync" {
  command = ["sh", "-c", "test \"$TFGUARD_CLUSTER\" != \"$FAIL_HOOK_ON\" && echo \"synced $TFGUARD_CLUSTER\""]
}
