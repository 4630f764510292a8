export default { base: './', build: { outDir: '../dist/web', emptyOutDir: true, chunkSizeWarningLimit: 1500 } };
