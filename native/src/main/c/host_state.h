/* Keeps the start of the JVM from changing what the host prints and how it ends. */
#pragma once

/* Each is called once, before and after the start. */
void jetblast_save_host_state(void);
void jetblast_restore_host_state(void);
