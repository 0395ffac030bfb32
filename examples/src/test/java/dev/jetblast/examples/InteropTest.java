package dev.jetblast.examples;

import static dev.jetblast.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_ALL;
import static org.lwjgl.opencl.CL10.CL_MEM_COPY_HOST_PTR;
import static org.lwjgl.opencl.CL10.CL_QUEUE_CONTEXT;
import static org.lwjgl.opencl.CL10.clBuildProgram;
import static org.lwjgl.opencl.CL10.clCreateBuffer;
import static org.lwjgl.opencl.CL10.clCreateCommandQueue;
import static org.lwjgl.opencl.CL10.clCreateContext;
import static org.lwjgl.opencl.CL10.clCreateKernel;
import static org.lwjgl.opencl.CL10.clCreateProgramWithSource;
import static org.lwjgl.opencl.CL10.clEnqueueNDRangeKernel;
import static org.lwjgl.opencl.CL10.clEnqueueReadBuffer;
import static org.lwjgl.opencl.CL10.clGetCommandQueueInfo;
import static org.lwjgl.opencl.CL10.clGetDeviceIDs;
import static org.lwjgl.opencl.CL10.clGetPlatformIDs;
import static org.lwjgl.opencl.CL10.clReleaseMemObject;
import static org.lwjgl.opencl.CL10.clSetKernelArg1p;
import static org.lwjgl.opencl.CL10.clWaitForEvents;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.Event;
import java.nio.IntBuffer;
import org.jocl.cl_mem;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/** Buffers and queues pass between Jetblast and other bindings of OpenCL, without a copy. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class InteropTest {
  private static final IntBuffer NO_STATUS = null;

  @BeforeAll
  static void needsOpenCl() {
    assumeTrue(Device.whyUnavailable(Backend.OPENCL).isEmpty());
  }

  @Test
  void jetblastWorksOnJoclsBuffersAndQueue() {
    Jocl jocl = new Jocl();
    cl_mem a = jocl.upload(1, 2, 3, 4);
    cl_mem c = jocl.upload(0, 0, 0, 0);
    try (Blas blas = Blas.wrapOpenClQueue(jocl.queue.getNativePointer())) {
      var matrix = blas.wrap(F32, a.getNativePointer(), 4).asRowMajor(2, 2);
      blas.gemm(1, matrix, matrix, 0, blas.wrap(F32, c.getNativePointer(), 4).asRowMajor(2, 2));
      assertThat(jocl.download(c, 4)).containsExactly(7, 10, 15, 22);
    }
    assertThat(jocl.download(a, 4))
        .as("what was wrapped outlives the Blas")
        .containsExactly(1, 2, 3, 4);
  }

  @Test
  void jetblastWorksOnLwjglsBufferAndQueue() {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer handle = stack.mallocPointer(1);
      assertThat(clGetPlatformIDs(handle, NO_STATUS)).isZero();
      assertThat(clGetDeviceIDs(handle.get(0), CL_DEVICE_TYPE_ALL, handle, NO_STATUS)).isZero();
      long context = clCreateContext(null, handle, null, 0, NO_STATUS);
      long queue = clCreateCommandQueue(context, handle.get(0), 0, NO_STATUS);
      long memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, new float[] {1, 2, 3}, null);
      try (Blas blas = Blas.wrapOpenClQueue(queue)) {
        blas.scal(2, blas.wrap(F32, memory, 3).asVector());
      }
      float[] values = new float[3];
      assertThat(clEnqueueReadBuffer(queue, memory, true, 0, values, null, null)).isZero();
      assertThat(values).containsExactly(2, 4, 6);
      assertThat(clReleaseMemObject(memory)).isZero();
    }
  }

  @Test
  void aKernelLaunchedThroughLwjglWorksOnJetblastsBufferAndQueue() {
    try (Blas blas = Device.of("opencl:0").open();
        MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer context = stack.mallocPointer(1);
      assertThat(clGetCommandQueueInfo(blas.queueHandle(), CL_QUEUE_CONTEXT, context, null))
          .isZero();
      String source =
          "kernel void square(global float* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }";
      long program = clCreateProgramWithSource(context.get(0), source, NO_STATUS);
      var values = blas.upload(new float[] {1, 2, 3});
      blas.scal(2, values.asVector());

      assertThat(clBuildProgram(program, null, "", null, 0)).isZero();
      long kernel = clCreateKernel(program, "square", NO_STATUS);
      assertThat(clSetKernelArg1p(kernel, 0, values.handle())).isZero();
      assertThat(
              clEnqueueNDRangeKernel(
                  blas.queueHandle(), kernel, 1, null, stack.pointers(3), null, null, null))
          .isZero();

      blas.scal(-1, values.asVector());
      try (Event done = blas.event()) {
        assertThat(clWaitForEvents(done.handle())).isZero();
      }
      assertThat(values.toFloatArray()).containsExactly(-4, -16, -36);
    }
  }
}
