/* Keeps the start of the JVM from changing the host program's locale and signal handling. */
#pragma once

/* Each is called once, before and after the start. */
void jetblast_save_host_state(void);
void jetblast_restore_host_state(void);
